/* Independent pieces of work, side by side. */
#pragma once

#include <stddef.h>

/* `worker` is below the loop's thread count, and no two calls that overlap share one. */
typedef void stw_task(void *context, size_t index, int worker);

/* Runs the task for each index below `count`, in no fixed order. If any fails, this fails as the lowest one did. */
void stw_parallel_for(int threads, size_t count, stw_task *task, void *context);
