/* A node's pods lead to their classes, and those to their requests, constraints and counters, all over memory. A walk
 * would wait for each in turn. These fetch them into the cache side by side, a level at a time, and change nothing. */
#pragma once

#include "kernel/simulation/simulation.h"

/* The classes and requests of the pods that the census has on the node. */
void stw_prefetch_residents(const stw_snapshot *snapshot, stw_node_id node);

/* What landing a pod on the node would change of it. */
static inline void stw_prefetch_host(const stw_simulation *sim, stw_node_id node)
{
    __builtin_prefetch(&sim->first_resident[node]);
    __builtin_prefetch(&sim->models[node]);
    for (size_t resource = 0; resource < STW_FIRST_OTHER_RESOURCE; resource++)
        __builtin_prefetch(&sim->free[resource][node]);
}

/* All that moving the pods that are now on the node would read. */
void stw_prefetch_for_drain(const stw_simulation *sim, stw_node_id node);
