/* Independent pieces of work, side by side. */
#pragma once

#include <stddef.h>

/* `worker` is below the loop's thread count, and no two calls that overlap share one. */
typedef void stw_task(void *context, size_t index, int worker);

/* So many, but one inside a parallel loop. */
int stw_threads_at_hand(int threads);

/* Runs the task for each index below `count`, in no fixed order. If any fails, this fails as the lowest one did. */
void stw_parallel_for(int threads, size_t count, stw_task *task, void *context);

/* The same for the indexes from `first` and before `end`. */
typedef void stw_range_task(void *context, size_t first, size_t end, int worker);

/* Cuts the indexes below `count` into ranges of `step`, and runs the task for each. */
void stw_parallel_ranges(int threads, size_t count, size_t step, stw_range_task *task, void *context);
