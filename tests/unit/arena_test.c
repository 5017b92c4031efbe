#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "kernel/base/arena.h"

#include <cmocka.h>

/* Some of these share a chunk, and some have blocks of their own: smaller than a chunk, as large, and larger. */
static void check_and_soil(stw_arena *arena)
{
    static const size_t sizes[] = {24, 100 << 10, 1 << 20, 3 << 20, (4 << 20) - 32, 5 << 20, 1 << 20, 1 << 20, 1 << 20};

    for (size_t index = 0; index < STW_COUNT_OF(sizes); index++) {
        char *memory = STW_NEW(arena, char, sizes[index]);

        assert_int_equal(memory[0], 0);
        assert_int_equal(memcmp(memory, memory + 1, sizes[index] - 1), 0);
        memset(memory, 0xff, sizes[index]);
    }
}

static void a_rewound_arena_gives_zeros_again(void **state)
{
    (void)state;
    for (int is_large = 0; is_large < 2; is_large++) {
        stw_arena arena = {.is_large = is_large};

        for (int round = 0; round < 3; round++) {
            check_and_soil(&arena);
            check_and_soil(stw_arena_child(&arena));
            stw_arena_rewind(&arena);
            assert_int_equal(arena.size, 0);
        }
        stw_arena_release(&arena);
        assert_null(arena.spares);
    }
}

static void a_rewound_arena_uses_all_that_it_kept_for_the_same_work(void **state)
{
    stw_arena arena = {.is_large = true};

    (void)state;
    for (int round = 0; round < 3; round++) {
        check_and_soil(&arena);
        assert_null(arena.spares);
        stw_arena_rewind(&arena);
    }
    stw_arena_release(&arena);
}

static void count_destruction(void *count)
{
    ++*(int *)count;
}

static void foreign_objects_are_destroyed_once(void **state)
{
    stw_arena arena = {0};
    int count = 0;

    (void)state;
    *stw_arena_place_for(&arena, count_destruction) = &count;
    *stw_arena_place_for(stw_arena_child(&arena), count_destruction) = &count;
    stw_arena_place_for(&arena, count_destruction);
    stw_arena_rewind(&arena);
    assert_int_equal(count, 2);
    stw_arena_release(&arena);
    assert_int_equal(count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_rewound_arena_gives_zeros_again),
                                       cmocka_unit_test(a_rewound_arena_uses_all_that_it_kept_for_the_same_work),
                                       cmocka_unit_test(foreign_objects_are_destroyed_once)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
