/* Draining many nodes at once: their pods are packed as one problem, and the nodes then go one by one. */
#pragma once

#include "planners/course/proposal.h"
#include "planners/down/tranches.h"

typedef struct {
    stw_node_ids nodes;
    bool may_open;
    bool keeps_limits;     /* a node stays if it would take its group or the cluster below a minimum */
    bool stays_closed;     /* a node that fails to drain does not become a host */
    bool hopes_for_levels; /* the packer ignores spreads over hosts, whose lowest count may rise as the nodes go */
    uint64_t seed;
    const stw_proposal *proposal; /* of where the pods go; if null, the packer makes one */
} stw_evacuation;

/* Removes those of the nodes whose pods find a place on the mover's other hosts. The nodes' order may change. */
void stw_evacuate(stw_mover *mover, stw_evacuation *order);

/* The same, with each tranche packed by itself. It adds no node. `frozen` is a course that is as the mover's is now,
 * and that nothing changes meanwhile. */
void stw_evacuate_in_tranches(stw_mover *mover, const stw_evacuation *order, const stw_tranches *tranches,
                              const stw_course *frozen);

/* The pods that draining these nodes would move, by id. */
stw_pod_ids stw_moving_pods(const stw_course *course, const stw_node_ids *nodes);

/* The same as the packer wants them, in which a convoy is one pod. */
stw_batches stw_lots_on(stw_mover *mover, const stw_node_ids *nodes);

/* The nodes that may take pods: the mover's hosts that are there, and the added ones. */
stw_node_ids stw_list_hosts(const stw_mover *mover);
