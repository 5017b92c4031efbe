/* The packer cannot count pods by zone, so pods whose rules do are dealt out to zones first. A zone here is a domain of
 * any topology that has few, or what several such domains have in common. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* The counter's topology, if it divides the nodes into a few zones. */
static inline const stw_topology *stw_zones_of(const stw_snapshot *snapshot, stw_counter_id counter)
{
    const stw_topology *topology = snapshot->counters.items[counter].topology;

    return topology && topology->sets ? topology : NULL;
}

typedef struct stw_dealer stw_dealer;

/* For these batches, which are then dealt in their order: providers first. */
stw_dealer *stw_dealer_for(stw_course *course, const stw_batches *batches);

/* Returns, by pod of the batch, the nodes that it is kept to: null for any, and an empty set if no zone would take it.
 * Its pods can then be placed in their order. Returns null if zones are nothing to the batch. */
const stw_node_set *const *stw_deal(stw_dealer *dealer, const stw_batch *batch);

/* A bit for each zone that has an offering within the set which may be opened for the class. */
uint64_t stw_growing_zones(const stw_course *course, const stw_class *class, const stw_topology *topology,
                           const stw_node_set *within);
