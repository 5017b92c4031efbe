/* How far a gang is from its minimum in a simulation. Each function takes `closed`: the nodes of the census whose pods
 * do not count, such as dead ones. It may be null. */
#pragma once

#include "kernel/index/gangs.h"
#include "kernel/simulation/simulation.h"

/* Whether the pod is on a node that counts. */
static inline bool stw_is_seated(const stw_simulation *sim, stw_pod_id pod, const uint64_t *closed)
{
    stw_node_id node = sim->nodes[pod];

    return node != STW_NONE && stw_is_present(sim, node) &&
           !(closed && node < sim->snapshot->node_count && stw_has_bit(closed, node));
}

/* The members on nodes. */
int64_t stw_count_seated(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed);

/* How many more members it needs on nodes, for its minimum and its minResources. With none, the gang is whole. */
int64_t stw_shortfall(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed);

/* Whether further members may land one by one, like any other pod. */
static inline bool stw_takes_single_pods(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed)
{
    return !gang->is_barred && !stw_shortfall(sim, gang, closed);
}

/* How many pods the gang would still lack for its minimum if all of the squad, which is on no node, had nodes. */
int64_t stw_count_missing(const stw_simulation *sim, const stw_squad *squad, const uint64_t *closed);
