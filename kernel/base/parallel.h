/* Independent pieces of work, side by side.
 *
 * The thread that starts a loop works on it at once, and idle helpers join it. It then waits only for the tasks that
 * have begun, so a helper that comes late costs nothing. No thread spins. OpenMP's runtimes offer neither: their
 * barriers wait for the whole team, and spin unless the environment says otherwise. */
#pragma once

#include <stddef.h>

#include "kernel/base/failure.h"

/* As stw_try, but the work's loops share their helpers. Those start when first wanted, and have ended on return. */
bool stw_try_with_team(stw_failure *failure, void (*work)(void *context), void *context);

/* `worker` is below the loop's thread count, and no two calls of one loop that overlap share one. */
typedef void stw_task(void *context, size_t index, int worker);

/* Runs the task for each index below `count`. They begin in order, perhaps all on this thread, and may have loops of
 * their own. If any fails, this fails as the lowest one did. */
void stw_parallel_for(int threads, size_t count, stw_task *task, void *context);

/* The same for the indexes from `first` and before `end`. */
typedef void stw_range_task(void *context, size_t first, size_t end, int worker);

/* Cuts the indexes below `count` into ranges of `step`, and runs the task for each. */
void stw_parallel_ranges(int threads, size_t count, size_t step, stw_range_task *task, void *context);
