#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>

#include "kernel/base/parallel.h"

#include <cmocka.h>

enum {
    THREADS = 4,
    TASKS = 20,
    ROUNDS = 50
};

typedef struct {
    int threads, depth;
    atomic_int *leaves;
    atomic_bool is_in_use[THREADS], is_broken;
    int runs[TASKS];
} tree;

static bool grow(int depth, atomic_int *leaves);

static void branch(void *context, size_t index, int worker)
{
    tree *own = context;

    if (worker >= own->threads || atomic_exchange(&own->is_in_use[worker], true))
        own->is_broken = true;
    own->runs[index]++;
    if (!own->depth)
        ++*own->leaves;
    else if (!grow(own->depth - 1, own->leaves))
        own->is_broken = true;
    own->is_in_use[worker] = false;
}

static bool grow(int depth, atomic_int *leaves)
{
    tree own = {THREADS - depth % 2, depth, .leaves = leaves};

    stw_parallel_for(own.threads, TASKS, branch, &own);
    for (size_t index = 0; index < TASKS; index++)
        if (own.runs[index] != 1)
            return false;
    return !own.is_broken;
}

static void each_task_of_nested_loops_runs_once_with_a_worker_of_its_own(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        atomic_int leaves = 0;

        assert_true(grow(2, &leaves));
        assert_int_equal(leaves, TASKS * TASKS * TASKS);
    }
}

static void fail_some(void *context, size_t index, int worker)
{
    (void)worker;
    if (index % 7 == 5)
        stw_fail("%zu, %zu", *(size_t *)context, index);
}

static void fail_within_some(void *context, size_t index, int worker)
{
    (void)context, (void)worker;
    if (index % 4 == 3)
        stw_parallel_for(THREADS, TASKS, fail_some, &index);
}

static void run_failing_loops(void *context)
{
    stw_parallel_for(THREADS, TASKS, fail_within_some, context);
}

static void a_loop_fails_as_its_lowest_task_did(void **state)
{
    stw_failure failure;

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        assert_false((round % 2 ? stw_try : stw_try_with_team)(&failure, run_failing_loops, NULL));
        assert_string_equal(failure.message, "3, 5");
    }
}

/* Its tasks end only once all have begun, each on a thread of its own. */
typedef struct {
    pthread_barrier_t barrier;
    locale_t locales[THREADS];
} meeting;

static void meet(void *context, size_t index, int worker)
{
    meeting *all = context;

    (void)index;
    all->locales[worker] = uselocale((locale_t)0);
    pthread_barrier_wait(&all->barrier);
}

static void meet_within_the_last(void *context, size_t index, int worker)
{
    meet(context, index, worker);
    if (worker == THREADS - 1)
        stw_parallel_for(THREADS, THREADS, meet, (meeting *)context + 1);
}

static void idle_threads_join_an_inner_loop_in_the_callers_locale(void **state)
{
    locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", (locale_t)0), before = uselocale(own);
    meeting meetings[2];

    (void)state;
    assert_non_null(own);
    for (int depth = 0; depth < 2; depth++)
        pthread_barrier_init(&meetings[depth].barrier, NULL, THREADS);
    stw_parallel_for(THREADS, THREADS, meet_within_the_last, meetings);
    for (int depth = 0; depth < 2; depth++) {
        for (int worker = 0; worker < THREADS; worker++)
            assert_ptr_equal(meetings[depth].locales[worker], own);
        pthread_barrier_destroy(&meetings[depth].barrier);
    }
    freelocale(uselocale(before));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_of_nested_loops_runs_once_with_a_worker_of_its_own),
        cmocka_unit_test(a_loop_fails_as_its_lowest_task_did),
        cmocka_unit_test(idle_threads_join_an_inner_loop_in_the_callers_locale),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
