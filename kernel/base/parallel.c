#include "kernel/base/parallel.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "kernel/base/failure.h"

typedef struct {
    stw_task *task;
    void *context;
    size_t index;
} call;

static void run_call(void *context)
{
    const call *each = context;

    each->task(each->context, each->index, omp_get_thread_num());
}

static void *do_nothing(void *context)
{
    return context;
}

/* OpenMP ends the process when it cannot start a thread, so we try first. It keeps a caller's threads from one loop to
 * the next as long as their number stays the same, which is why even a short loop takes them all. */
static bool can_have_team(int threads)
{
    static _Thread_local int team_size;

    if (threads == team_size)
        return true;

    pthread_t *trials = calloc((size_t)threads, sizeof *trials);
    int started = 1;

    while (trials && started < threads && pthread_create(&trials[started], NULL, do_nothing, NULL) == 0)
        started++;
    if (started == threads)
        team_size = threads;
    while (--started > 0)
        pthread_join(trials[started], NULL);
    free(trials);
    return threads == team_size;
}

int stw_threads_at_hand(int threads)
{
    return omp_in_parallel() ? 1 : threads;
}

void stw_parallel_for(int threads, size_t count, stw_task *task, void *context)
{
    if (stw_threads_at_hand(threads) <= 1 || count <= 1 || !can_have_team(threads)) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }

    stw_failure first;
    atomic_size_t first_index = SIZE_MAX;

#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t index = 0; index < count; index++) {
        stw_failure failure;

        if (index > first_index || stw_try(&failure, run_call, &(call){task, context, index}))
            continue;
#pragma omp critical(stw_parallel_failure)
        if (index < first_index) {
            first_index = index;
            first = failure;
        }
    }
    if (first_index != SIZE_MAX)
        stw_fail_again(&first);
}

typedef struct {
    size_t count, step;
    stw_range_task *task;
    void *context;
} ranges;

static void run_range(void *context, size_t index, int worker)
{
    const ranges *all = context;
    size_t first = index * all->step;

    all->task(all->context, first, all->count - first < all->step ? all->count : first + all->step, worker);
}

void stw_parallel_ranges(int threads, size_t count, size_t step, stw_range_task *task, void *context)
{
    stw_parallel_for(threads, (count + step - 1) / step, run_range, &(ranges){count, step, task, context});
}
