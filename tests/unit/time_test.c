#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "kernel/base/arena.h"
#include "kernel/base/time.h"

#define NEW_YEAR (1767225600 * STW_SECOND)
#define REFUSED INT64_MAX

typedef struct {
    const char *text;
    int64_t microseconds;
} example;

static void times_take_offsets_and_fractions(void **unused)
{
    static const example cases[] = {
        {"2026-01-01T00:00:00Z", NEW_YEAR},
        {"2026-01-01T05:30:00+05:30", NEW_YEAR},
        {"2025-12-31t16:00:00-08:00", NEW_YEAR},
        {"2026-01-01 00:00:00.5z", NEW_YEAR + 500000},
        {"2026-01-01T00:00:00.123456789Z", NEW_YEAR + 123456},
        {"2024-02-29T00:00:00Z", 1709164800 * STW_SECOND},
        {"2100-02-29T00:00:00Z", REFUSED},
        {"2026-01-01T24:00:00Z", REFUSED},
        {"2026-13-01T00:00:00Z", REFUSED},
        {"2026-01-01T00:00:00", REFUSED},
        {"2026-01-01T00:00:00.Z", REFUSED},
        {"2026-01-01T00:00:00Z ", REFUSED},
        {"2026-01-01T00:0a:00Z", REFUSED},
        {"2026-01-01", REFUSED},
        {"", REFUSED},
    };

    (void)unused;
    for (const example *each = cases; each < cases + STW_COUNT_OF(cases); each++) {
        stw_time time;

        if ((stw_parse_time(each->text, strlen(each->text), &time) ? time : REFUSED) != each->microseconds)
            fail_msg("%s", each->text);
    }
}

static void formatting_and_parsing_agree_in_every_year(void **unused)
{
    (void)unused;
    assert_string_equal(stw_format_time(-1).text, "1969-12-31T23:59:59Z");
    for (int64_t seconds = -62135596800; seconds < 253402300800; seconds += 3000017) {
        stw_time_text text = stw_format_time(seconds * STW_SECOND);
        stw_time time;

        assert_true(stw_parse_time(text.text, strlen(text.text), &time));
        assert_int_equal(time, seconds * STW_SECOND);
    }
}

static void durations_are_those_of_go(void **unused)
{
    static const example cases[] = {
        {"0", 0},
        {"15m", 15 * STW_MINUTE},
        {"1h30m", 90 * STW_MINUTE},
        {"1.5h", 90 * STW_MINUTE},
        {"-.5s", -500000},
        {"2ms3us", 2003},
        {"1500ns", 1},
        {"2562047h", 2562047 * (60 * STW_MINUTE)},
        {"2562048h", REFUSED},
        {"", REFUSED},
        {"5", REFUSED},
        {"1d", REFUSED},
        {".s", REFUSED},
        {"1m 2s", REFUSED},
    };

    (void)unused;
    for (const example *each = cases; each < cases + STW_COUNT_OF(cases); each++) {
        stw_duration duration;

        if ((stw_parse_duration(each->text, &duration) ? duration : REFUSED) != each->microseconds)
            fail_msg("%s", each->text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(times_take_offsets_and_fractions),
                                       cmocka_unit_test(formatting_and_parsing_agree_in_every_year),
                                       cmocka_unit_test(durations_are_those_of_go)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
