/* A convoy is a moving pod with those of its node that must be beside it, by required affinity. It moves as one large
 * pod, as a unit does in a scale-up, so that nothing takes its followers' room. */
#pragma once

#include "kernel/base/rank.h"
#include "planners/course/batches.h"
#include "planners/up/unit_classes.h"

/* Set `arena` and the course of `classes`; the rest starts as zeros. The arrays are by pod, and null until some pod
 * follows. */
typedef struct {
    stw_arena *arena; /* of the arrays and of `waiting` */
    stw_unit_classes classes;
    stw_ranking waiting;     /* scratch: followers, each keyed by the counter that it needs */
    stw_pod_id *next;        /* the follower that lands after it, or STW_NONE */
    const stw_class **whole; /* stands for it and its followers; null if it has none, or is one */
    bool *follows;
    const stw_node_set **zones; /* scratch of stw_lots_of_convoys */
} stw_convoys;

/* Forms the convoys of one node's moving pods. Each follower comes after the pod that it needs. */
void stw_form_convoys(stw_convoys *convoys, const stw_ranking *pods);

static inline stw_pod_id stw_next_in_convoy(const stw_convoys *convoys, stw_pod_id pod)
{
    return convoys->next ? convoys->next[pod] : STW_NONE;
}

/* The class of the convoy that the pod leads, or null if it leads none. */
static inline const stw_class *stw_convoy_led_by(const stw_convoys *convoys, stw_pod_id pod)
{
    return convoys->whole ? convoys->whole[pod] : NULL;
}

/* The same pods in other lots, in which each convoy is one. It keeps to a zone if any of its pods does. */
stw_batches stw_lots_of_convoys(stw_convoys *convoys, const stw_batches *lots);
