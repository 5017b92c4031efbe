/* A cluster in which controllers delete and make pods, the simulated scheduler places them, and groups may grow. */
#pragma once

#include "kernel/scheduler/queue.h"
#include "planners/admission/quotas.h"
#include "planners/documents/rollout.h"
#include "planners/scene/limits.h"

typedef struct {
    stw_offering_id offering;
    int stage;
} stw_planned_node;

/* What all the sandboxes of one answer start from. */
typedef struct {
    const stw_scene *scene;
    stw_simulation *start;
    stw_pod_ids waiting; /* the cluster's own pods that have no node */
    bool *is_waiting;    /* by pod: it is one of those */
    const stw_ledger *ledger;
    const stw_charges **charges;        /* by class */
    STW_LIST(stw_planned_node) planned; /* by stage */
} stw_outset;

enum {
    STW_UNDERSTUDY = 1, /* a pod that is in the state only so that it can be made later */
    STW_BYSTANDER       /* one of the cluster's own, which is to get no node */
};

/* `understudies` has the keys of such pods, each with its sort. They start on no node and in no queue. The other
 * pending pods are placed first, as far as they fit. */
stw_outset stw_prepare_outset(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_ledger *ledger,
                              const stw_map *understudies);

/* Makes the plan's new nodes the first that the sandboxes add. */
void stw_follow_plan(stw_arena *arena, stw_outset *outset, const stw_plan *plan);

typedef struct {
    const stw_outset *outset;
    stw_arena *arena;
    stw_simulation *sim;
    stw_scheduler scheduler;
    stw_queue queue;
    int64_t *used; /* of the quotas */
    stw_limit_usage usage;
    size_t planned_added; /* how many of the outset's have had their turn */
    uint64_t *dead;       /* by node of the census: it takes no pod */
    stw_arena *scratch;   /* for small things, which whoever uses it releases */
} stw_sandbox;

/* Its queue is empty. */
stw_sandbox *stw_open_sandbox(stw_arena *arena, const stw_outset *outset, uint64_t seed);

static inline const stw_charges *stw_charges_in(const stw_sandbox *box, stw_pod_id pod)
{
    return box->outset->charges[box->sim->snapshot->class_ids[pod]];
}

/* Queues a pod, and returns null; or returns the charge for which a quota has no room. */
const stw_charge *stw_make_pod(stw_sandbox *box, stw_pod_id pod);

/* Takes a pod off its node, or out of the queue. Its quotas are not refunded. */
void stw_unmake_pod(stw_sandbox *box, stw_pod_id pod);

/* Adds the nodes that a plan would for the waiting pods, but for the outset's, which may still take them. Returns false
 * if no pod lands. While the outset has planned nodes left, it adds their next stage instead, and returns true. */
bool stw_grow_sandbox(stw_sandbox *box);

/* By the nodes that have taken a pod. Returns their weight. */
double stw_list_growth(stw_arena *arena, const stw_sandbox *box, stw_growths *growths);

/* "gang ... is 1 pod short of ...", or null for one that is whole. */
const char *stw_why_gang_is_short(stw_arena *arena, const stw_sandbox *box, const stw_gang *gang);

/* Why a waiting pod has no node, in kube-scheduler's words. The dead nodes are not counted. */
const char *stw_why_waiting(stw_arena *arena, stw_sandbox *box, stw_pod_id pod);
