#include "kernel/base/parallel.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdint.h>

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

void stw_parallel_for(int threads, size_t count, stw_task *task, void *context)
{
    if (threads <= 1 || count <= 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }

    stw_failure first;
    atomic_size_t first_index = SIZE_MAX;

#pragma omp parallel for schedule(dynamic) num_threads(count < (size_t)threads ? (int)count : threads)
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
