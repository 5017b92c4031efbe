/* The answer of `plan` or `drain`. A cost that needs an unknown price is NAN. */
#pragma once

#include "kernel/state/values.h"
#include "planners/documents/accelerators.h"
#include "planners/documents/blockers.h"
#include "planners/documents/gangs.h"
#include "planners/documents/scheduling.h"

typedef struct {
    size_t nodes, pods, pending_pods;
    double cost_before, cost_after, cost_floor; /* per hour */
} stw_summary;

/* DeleteUnregistered where it has an instance, else DecreaseTargetSize. */
typedef struct {
    stw_str group, instance;
    int64_t delta;
} stw_repair;

typedef STW_LIST(stw_repair) stw_repairs;

typedef struct {
    stw_str pod, node;
    const char *taint; /* key=value:NoExecute */
    stw_time at;
} stw_eviction;

typedef struct {
    stw_str group;
    int64_t from, to;
} stw_growth;

#define STW_MOST_STAGES 8

/* Which of a NodePool's offerings a node is. It is interned, as its members are. */
typedef struct {
    stw_str instance_type, zone, capacity_type;
    const stw_label *labels; /* those that the pool leaves to choose */
} stw_variety;

typedef struct {
    stw_str name, group;
    bool upcoming;
    int stage; /* from 1 */

    const stw_variety *variety; /* only of a NodePool's node */
    stw_str claim;              /* that an upcoming one stands for */
    double price;
} stw_new_node;

typedef STW_LIST(stw_new_node) stw_new_nodes;

typedef struct {
    stw_str claim, volume; /* a null volume is to be provisioned */
} stw_binding;

typedef STW_LIST(stw_binding) stw_bindings;

typedef struct {
    stw_str pod, node;
    const stw_bindings *volumes; /* null when it binds none */
} stw_placement;

typedef struct {
    stw_str pod, node; /* the node is null for a pod that has lost its own and found no other */
} stw_seat;

typedef STW_LIST(stw_seat) stw_seats;

typedef struct {
    stw_str group;
    const char *reason;
} stw_group_refusal;

/* Equivalent pods share one. */
typedef struct {
    stw_diagnosis diagnosis;
    STW_LIST(stw_group_refusal) groups; /* by name */
} stw_impasse;

typedef struct {
    stw_str pod;
    const stw_impasse *why;
} stw_unschedulable;

typedef struct {
    stw_str node, group; /* the group may be null */
    int64_t wave;
    double price;
    STW_LIST(stw_move) moves;
    stw_names daemon_pods;
    STW_LIST(const char *) cautions;
} stw_removal;

typedef struct {
    stw_str node;
    stw_node_reason reason;
    stw_str pod;                 /* the one that blocks, waits or has no place; else null */
    stw_drainability pod_reason; /* with STW_BLOCKED_BY_POD */
} stw_unremovable;

typedef struct {
    stw_str node;
    double price;
} stw_node_cost;

typedef struct {
    bool is_drain;
    bool each, replace; /* of a drain; with `replace` it has scale_up and new_nodes */
    bool by_scheduler;  /* else its placement is exact */
    stw_time now;
    stw_findings autoscalers;
    stw_summary summary;
    stw_seats seated; /* of a drain after a what-if, by pod */
    stw_repairs repairs;
    STW_LIST(stw_eviction) evictions;
    STW_LIST(stw_growth) scale_up;
    stw_new_nodes new_nodes;
    size_t starting_nodes; /* of the upcoming ones among those, how many the input has as Nodes already */
    STW_LIST(stw_placement) placements;
    STW_LIST(stw_unschedulable) unschedulable;
    STW_LIST(stw_gang_outcome) gangs; /* by name */
    stw_waiting_queues waiting;
    const stw_accelerators *accelerators; /* null if there are none */
    STW_LIST(stw_removal) scale_down;
    STW_LIST(stw_unremovable) unremovable;
    STW_LIST(stw_node_cost) node_costs; /* of a plan: the old nodes by name, and then the new ones */
    stw_blockers blockers;              /* see stw_find_blockers */
    /* In the order of the replay. A victim that needs a node is among the later placements or, if a moved pod has
     * preempted it, among the later moves of that removal. */
    stw_preemptions preemptions;
    stw_rehearsal rehearsal;
    stw_warnings warnings;
    const stw_contest *contest;    /* see stw_make_plan_watching; may be null */
    const struct stw_scene *scene; /* what it was planned on, for the planners that build on it; null if it was read */
} stw_plan;
