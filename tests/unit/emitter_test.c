#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include "io/bytes/buffer.h"
#include "io/bytes/utf8.h"
#include "io/write/long_list.h"

#include <cmocka.h>

#define BAD STW_REPLACEMENT

typedef struct {
    stw_arena arena;
    stw_emitter emitter;
    char bytes[256];
    size_t size;
} capture;

static void keep(void *context, const char *bytes, size_t size)
{
    capture *kept = context;

    assert_true(kept->size + size < sizeof kept->bytes);
    memcpy(kept->bytes + kept->size, bytes, size);
    kept->size += size;
}

static stw_emitter *start(capture *kept, const stw_encoding *encoding)
{
    *kept = (capture){.emitter.encoding = encoding};
    kept->emitter.output = stw_output_create(&kept->arena, keep, kept);
    return &kept->emitter;
}

static const char *finish(capture *kept)
{
    stw_output_flush(kept->emitter.output);
    stw_arena_release(&kept->arena);
    return kept->bytes;
}

static void each_stray_byte_is_replaced(void **state)
{
    static const char *const cases[][2] = {
        {"a\xffz", "a" BAD "z"},
        {"\x80", BAD},
        {"cut\xe2\x82", "cut" BAD BAD},
        {"\xc0\xaf", BAD BAD},                 /* too long a form */
        {"\xed\xa0\x80", BAD BAD BAD},         /* a surrogate */
        {"\xf4\x90\x80\x80", BAD BAD BAD BAD}, /* past U+10FFFF */
        {"\xf4\x8f\xbf\xbf\xc3\xa9", "\xf4\x8f\xbf\xbf\xc3\xa9"},
        {"sixteen and more\xfe", "sixteen and more" BAD},
    };
    capture kept;

    (void)state;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++) {
        const char *mended = cases[index][1];

        stw_emit_text(start(&kept, &stw_json_encoding), cases[index][0]);
        assert_memory_equal(finish(&kept) + 1, mended, strlen(mended));
        assert_int_equal(kept.size, strlen(mended) + 2);

        stw_emit_text(start(&kept, &stw_msgpack_encoding), cases[index][0]);
        assert_string_equal(finish(&kept) + 1, mended);
        assert_int_equal((unsigned char)kept.bytes[0], 0xa0 + strlen(mended));
    }
}

static void numbers_are_valid_json(void **state)
{
    capture kept;
    stw_emitter *emitter = start(&kept, &stw_json_encoding);

    (void)state;
    stw_open_array(emitter, 7);
    stw_emit_integer(emitter, INT64_MIN);
    stw_emit_integer(emitter, 0);
    stw_emit_number(emitter, 0.1 + 0.2);
    stw_emit_number(emitter, -0.0);
    stw_emit_number(emitter, 1e300);
    stw_emit_number(emitter, NAN);
    stw_emit_number(emitter, INFINITY);
    stw_close_array(emitter);
    assert_string_equal(finish(&kept), "[-9223372036854775808,0,0.3,0,1e+300,null,null]\n");
}

typedef struct {
    stw_arena arena;
    stw_bytes bytes;
    pthread_t caller;
    bool is_from_another_thread;
} long_capture;

static void keep_long(void *context, const char *bytes, size_t size)
{
    long_capture *kept = context;

    kept->is_from_another_thread |= !pthread_equal(pthread_self(), kept->caller);
    stw_append_bytes(&kept->arena, &kept->bytes, bytes, size);
}

static void emit_pair(stw_emitter *emitter, const void *item)
{
    stw_open_map(emitter, 1);
    stw_emit_integer(stw_key(emitter, "number"), *(const int *)item);
    stw_close_map(emitter);
}

static void write_long_list(long_capture *kept, const stw_encoding *encoding, int threads, const stw_long_list *list)
{
    *kept = (long_capture){.caller = pthread_self()};

    stw_emitter emitter = {encoding, stw_output_create(&kept->arena, keep_long, kept), .threads = threads};

    stw_open_array(&emitter, 2);
    stw_emit_long_list(&emitter, list);
    stw_emit_null(&emitter);
    stw_close_array(&emitter);
    stw_output_flush(emitter.output);
}

static void a_long_list_has_the_same_bytes_on_any_threads_and_comes_from_the_callers(void **state)
{
    static int numbers[60001];
    long_capture alone, shared;

    (void)state;
    for (size_t index = 0; index < STW_COUNT_OF(numbers); index++)
        numbers[index] = (int)index;
    for (size_t variant = 0; variant < 4; variant++) {
        const stw_encoding *encoding = variant & 1 ? &stw_json_encoding : &stw_msgpack_encoding;
        stw_long_list list = {numbers,     STW_COUNT_OF(numbers) - variant / 2, sizeof *numbers, 500, emit_pair,
                              stw_prefetch};

        write_long_list(&alone, encoding, 1, &list);
        write_long_list(&shared, encoding, 3, &list);
        assert_int_equal(shared.bytes.count, alone.bytes.count);
        assert_memory_equal(shared.bytes.items, alone.bytes.items, alone.bytes.count);
        assert_false(shared.is_from_another_thread);
        stw_arena_release(&alone.arena);
        stw_arena_release(&shared.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stray_byte_is_replaced),
        cmocka_unit_test(numbers_are_valid_json),
        cmocka_unit_test(a_long_list_has_the_same_bytes_on_any_threads_and_comes_from_the_callers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
