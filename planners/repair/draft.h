/* An itinerary in the making, with what it has used of the limits and how its runs have gone. */
#pragma once

#include "planners/course/course.h"
#include "planners/rehearse/run.h"

/* What repair may do. */
typedef struct {
    const stw_course *start; /* with no step yet */
    bool is_drain;
    bool adds_for_moves;
    size_t nodes_for_placements; /* the exact course has added so many first, and any others for its moves */
    const bool *shunned;         /* by offering: it is bought only for pods that get no other; may be null */
    const uint64_t *cordoned;    /* of a drain: the nodes that take no pod even if they stay */
    stw_pod_id *stuck;           /* by node: repair notes here the pod for which it has kept one */
    const stw_course *rival;     /* no dearer course than this is wanted; may be null */
    stw_str watched;             /* a pod whose contest is wanted, or null */
} stw_repair_order;

/* How mending has gone for one seed that fails. */
typedef struct {
    double harm;                    /* of its last run */
    double least_harm;              /* of its runs so far; 0 before the first */
    int stalls;                     /* the mendings since it was that low */
    const struct stw_draft *before; /* the draft at that time */
} stw_struggle;

typedef struct stw_draft {
    const stw_repair_order *order;
    const stw_scene *scene;
    stw_arena *arena;
    stw_arena *scratch; /* for one packing at a time; its copies share it */
    stw_itinerary itinerary;
    stw_limit_usage usage; /* with the arrivals, and no removal */
    size_t excused;        /* the pods that it leaves out beyond those of the exact course */

    /* By class: how many of its pods some new node holds, up to those of a small pod. Null if no pod is pending. */
    const uint8_t *copies;

    int mending_stage; /* in which nodes are added for pods that are not bulky */
    int stride;        /* it doubles while mending helps little, and a mending then goes so many times as far */
    bool is_hurried;   /* the stride goes for the nodes that the packer asks for too */
    int bold_mendings;

    size_t spares;            /* the arrivals that are only elbow room */
    stw_arrival last_crowded; /* the node beside which elbow room was last added; of stage 0 if there is none */
    bool is_mended, is_padded;
    bool has_tiers; /* its waves have been arranged */

    uint64_t seeds[STW_ORDER_SORTS]; /* of the next round of runs */
    bool is_doubtful;                /* that round may well fail, so half of it comes first */
    stw_struggle struggles[STW_ORDER_SORTS];
    uint64_t witness;        /* the seed of the last run that drained node by node */
    size_t witness_round;    /* and its round */
    stw_rehearsal rehearsal; /* the runs since it last changed */
} stw_draft;

/* The itinerary of an exact course, in one stage. */
stw_draft stw_draft_of(stw_arena *arena, const stw_repair_order *order, const stw_course *exact);

stw_draft stw_draft_copy(const stw_draft *draft);

/* A copy with only the arrivals that come in any case. */
stw_draft stw_draft_without_arrivals(const stw_draft *draft);

/* Returns false if the limits allow no such node. One that comes in any case joins stage 1. */
bool stw_add_arrival(stw_draft *draft, stw_offering_id offering, int stage);

/* Whether mending may leave out some of the nodes that a packing wants. Not where a NodePool gets only what a heavier
 * one has no room for, since that one must be full. */
static inline bool stw_may_thin_out(const stw_draft *draft)
{
    return !draft->scene->pools.overflow;
}

/* Drops so many arrivals of the last stage, by template. It uses up the counts. */
void stw_drop_arrivals(stw_draft *draft, size_t *counts);

/* Adds leavers in this order, from a new wave on, in as few waves as the budgets allow. */
void stw_add_waves(stw_draft *draft, const stw_node_id *nodes, size_t count);

/* Takes a node off the leavers, for the sake of this pod, which may be STW_NONE. Returns false if it is none. */
bool stw_keep_node(stw_draft *draft, stw_node_id node, stw_pod_id pod);

/* The weight of the nodes that come, less that of those that go. */
double stw_weight_of_draft(const stw_draft *draft);

/* Whether no new node holds several such pods. Any other pod that lands first may then spoil a node for it. The pods of
 * an atomic ProvisioningRequest are all bulky, since their nodes must come together. */
bool stw_is_bulky(const stw_draft *draft, stw_pod_id pod);

/* Gives these pods nodes as the exact planner would, on a copy of a run's cluster. That takes the place of
 * whatever `scratch` held. */
stw_course *stw_pack_after(stw_arena *scratch, const stw_draft *draft, const stw_run *run, const stw_pod_ids *pods);
