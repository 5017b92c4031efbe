/* A node's pods lead to their classes, and those to their requests, constraints and counters, all over memory. A walk
 * would wait for each in turn. These fetch them into the cache side by side, a level at a time, and change nothing. */
#pragma once

#include "kernel/base/prefetch.h"
#include "kernel/simulation/simulation.h"

/* The classes and requests of the pods that the census has on the node. */
void stw_prefetch_residents(const stw_snapshot *snapshot, stw_node_id node);

/* The first of those levels, and the room, of a node of the census. It waits for little, so call it a node ahead. */
void stw_prefetch_pod_ids(const stw_simulation *sim, stw_node_id node);

/* What a change to the counter on the node would touch. */
void stw_prefetch_count(const stw_simulation *sim, stw_counter_id id, stw_node_id node);

/* What landing the pod on the node would change. */
void stw_prefetch_landing(const stw_simulation *sim, stw_pod_id pod, stw_node_id node);

/* All that moving the pods that are now on the node would read. */
void stw_prefetch_for_drain(const stw_simulation *sim, stw_node_id node);
