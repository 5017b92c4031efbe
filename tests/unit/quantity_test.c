#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "kernel/base/arena.h"
#include "kernel/base/quantity.h"

static void quantities_are_exact_and_round_up(void **unused)
{
    static const struct {
        const char *text;
        stw_thousandths thousandths;
    } cases[] = {
        {"0", 0},
        {"-0", 0},
        {"0e999999999999999999999", 0},
        {"100m", 100},
        {"+1.", 1000},
        {".5", 500},
        {" 2 ", 2000},
        {"0.1", 100},
        {"1n", 1},
        {"1001u", 2},
        {"1e-999999999999", 1},
        {"1k", 1000000},
        {"1.5Gi", 1610612736000},
        {"0.0001Ki", 103},
        {"12E-1", 1200},
        {"1e3", 1000000},
        {"1.0000000000000000000000000000000000000001", 1001},
        {"0.000000000000000000000000000000000000000001e42", 1000},
        {"9007199254740993", 9007199254740993000U},
        {"1E", (stw_thousandths)1000000000000000000 * 1000},
        {"1Ei", (stw_thousandths)1000 << 60},
        {"0.0000000000000000009Ei", 1038},
        {"1e40", STW_HUGE_QUANTITY},
        {"99999999999Ei", STW_HUGE_QUANTITY},
    };

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++) {
        stw_thousandths read = 0;

        if (stw_parse_quantity(cases[index].text, strlen(cases[index].text), &read) != STW_QUANTITY_READ ||
            read != cases[index].thousandths)
            fail_msg("%s", cases[index].text);
    }
}

static void other_text_is_refused(void **unused)
{
    static const char *const malformed[] = {"",    " ",  ".",   "-",     "m",     "1K",   "1ki", "1mi", "1 Gi",
                                            "1GB", "1e", "1e+", "1e1.5", "1e3Gi", "1..2", "--1", "1,5"};
    stw_thousandths read;

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(malformed); index++)
        if (stw_parse_quantity(malformed[index], strlen(malformed[index]), &read) != STW_QUANTITY_MALFORMED)
            fail_msg("%s", malformed[index]);
    assert_int_equal(stw_parse_quantity("-1n", 3, &read), STW_QUANTITY_NEGATIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(quantities_are_exact_and_round_up),
                                       cmocka_unit_test(other_text_is_refused)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
