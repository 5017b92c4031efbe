#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "io/syntax/json_parser.h"
#include "io/syntax/json_scan.h"

static stw_json_extent scan_byte_by_byte(stw_text text)
{
    stw_json_extent extent = {0};
    bool in_string = false;

    for (int depth = 0; extent.size < text.size;) {
        char byte = text.bytes[extent.size++];

        extent.lines += byte == '\n';
        extent.size += in_string && byte == '\\';
        in_string ^= byte == '"';
        depth += in_string ? 0 : (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        if (!depth)
            return extent;
    }
    return (stw_json_extent){0};
}

static uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

static void fill_with_tokens(char *text, size_t size, uint64_t *seed)
{
    static const char *const tokens[] = {
        "{", "[", "{", "}", "]", "\n", "  ", "\"}\"", "\"\\\"]\"", "\"\\\\\"", "\"\\\\\\\"{\""};

    for (size_t at = 0; at < size;)
        for (const char *token = at ? tokens[next_random(seed) % 11] : "{"; *token && at < size;)
            text[at++] = *token++;
}

static void each_variant_finds_the_end_that_a_plain_loop_does(void **unused)
{
    stw_json_scan *variants[] = {stw_json_scan_portable, stw_best_json_scan()};
    char bytes[600 + STW_PADDING];
    uint64_t seed = 1;
    int long_values = 0;

    (void)unused;
    for (int round = 0; round < 50000; round++) {
        fill_with_tokens(bytes, sizeof bytes, &seed);

        stw_text text = {bytes, next_random(&seed) % 600};
        stw_json_extent expected = scan_byte_by_byte(text);

        long_values += expected.size > 128;
        for (int variant = 0; variant < 2; variant++) {
            stw_json_extent found = variants[variant](text, 0);

            assert_int_equal(found.size, expected.size);
            assert_int_equal(found.size ? found.lines : 0, expected.lines);
        }
    }
    assert_true(long_values > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_variant_finds_the_end_that_a_plain_loop_does)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
