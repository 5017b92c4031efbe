/* The pods of lower priority that would have to leave one node, for it to take a pod. */
#pragma once

#include "kernel/scheduler/scheduler.h"

/* What a node's victims come to. Less is better, member by member. */
typedef struct {
    int32_t violations, highest_priority;
    int64_t priority_sum;
    int32_t victims;
    int64_t earliness;
} stw_toll;

/* A pod of lower priority on the node that is being tried. */
typedef struct {
    stw_pod_id pod;
    int32_t priority;
    stw_time started;
    bool violates;
} stw_resident;

typedef struct {
    /* Set these. The rest starts as zeros. */
    stw_scheduler *scheduler;
    stw_simulation *sim;
    stw_pod_id pod;
    const stw_class *class;
    bool only_room_decides; /* on the nodes that are tried: see tolls.h */

    stw_arena scratch; /* the caller releases it */
    STW_LIST(stw_resident) lower;
    stw_pod_ids removed, victims;
} stw_hunt;

/* Whether fewer pods on the node could lift its first refusal. */
bool stw_has_hope(const stw_hunt *hunt, stw_node_id node);

/* Sets the hunt's `victims`, which stay on the node. The toll has no victims if none would do. */
stw_toll stw_find_victims(stw_hunt *hunt, stw_node_id node);

bool stw_is_lighter(stw_toll one, stw_toll other);
