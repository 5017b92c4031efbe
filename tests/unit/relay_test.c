#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "kernel/base/rank.h"
#include "kernel/base/relay.h"

#include <cmocka.h>

#define MOST_STEPS 200

/* Nothing here is atomic, so that ThreadSanitizer judges the hand-overs too. */
typedef struct {
    uint32_t prepared[MOST_STEPS];
    size_t finished, faults;
} progress;

static void prepare(void *context, size_t index, int worker)
{
    progress *so_far = context;

    (void)worker;
    for (uint32_t turn = 0; turn < stw_scramble(1, index) % 20000; turn++)
        so_far->prepared[index] = stw_scramble(so_far->prepared[index], turn);
    so_far->prepared[index] |= 1;
}

static void finish(void *context, size_t index, int worker)
{
    progress *so_far = context;

    (void)worker;
    so_far->faults += !so_far->prepared[index] || index != so_far->finished++;
}

static void each_index_is_finished_once_and_in_order(void **unused)
{
    static const size_t counts[] = {0, 1, 2, 7, MOST_STEPS};
    stw_arena arena = {0};

    (void)unused;
    for (int threads = 1; threads <= 5; threads++) {
        for (const size_t *count = counts; count < counts + STW_COUNT_OF(counts); count++) {
            progress so_far = {0};

            stw_relay(&arena, threads, *count, prepare, finish, &so_far);
            assert_int_equal(so_far.finished, *count);
            assert_int_equal(so_far.faults, 0);
        }
    }
    stw_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_index_is_finished_once_and_in_order)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
