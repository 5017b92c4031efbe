#include "kernel/base/relay.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    size_t count;
    stw_task *prepare, *finish;
    void *context;
    atomic_bool *is_half_ready; /* by index: either it is prepared, or the one before it is finished */
} relay;

/* Whichever thread brings the second half finishes the index. */
static void run_steps(void *context, size_t index, int worker)
{
    const relay *race = context;

    race->prepare(race->context, index, worker);
    for (; index < race->count && atomic_exchange(&race->is_half_ready[index], true); index++)
        race->finish(race->context, index, worker);
}

void stw_relay(stw_arena *arena, int threads, size_t count, stw_task *prepare, stw_task *finish, void *context)
{
    relay race = {count, prepare, finish, context, STW_NEW(arena, atomic_bool, count + 1)};

    race.is_half_ready[0] = true;
    stw_parallel_for(threads, count, run_steps, &race);
}
