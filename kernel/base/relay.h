/* Work in two steps, of which the first may run side by side and the second must keep its order. */
#pragma once

#include "kernel/base/arena.h"
#include "kernel/base/parallel.h"

/* For each index below `count`, runs `prepare`, and later `finish`. The calls of `finish` come one at a time and in
 * order, on any thread, while later indexes are being prepared. No thread waits for another. */
void stw_relay(stw_arena *arena, int threads, size_t count, stw_task *prepare, stw_task *finish, void *context);
