/* What text and HTML show beside a plan or a drain: the same answer, gathered by node, group, workload and cause.
 * A price or a cost that is unknown is NAN. */
#pragma once

#include "planners/documents/plan.h"

typedef struct {
    double requested, allocatable;
} stw_use;

typedef struct {
    stw_str name;
    bool is_node_pool;
    double cost_before, cost_after;
    int64_t size, added, removed;
    stw_use cores, gib; /* of its nodes, before the plan */
} stw_group_view;

/* The nodes of one variety that a NodePool launches. */
typedef struct {
    const stw_new_node *first;
    size_t count;
} stw_launch;

typedef struct {
    stw_str name;
    const stw_workload_name *workload;
    stw_drainability drainability; /* in a drain of its node */
    stw_str to;                    /* where the plan puts it, if it gets another node */
    const stw_eviction *eviction;  /* by a taint, now or later */
    bool is_preempted;
    bool fits_nowhere_else; /* once the plan is carried out */
} stw_pod_view;

typedef STW_LIST(stw_pod_view) stw_pod_views;

typedef struct {
    stw_str name;
    const stw_group_view *group; /* null for none */
    const stw_variety *variety;  /* of a NodePool's node */
    double price;
    double before, after;        /* utilization; NAN while the node is not there */
    const stw_removal *removal;  /* for a node that goes */
    const stw_unremovable *stay; /* for one that the answer keeps */
    const char *why;             /* it is kept; equal words have one address */
    stw_str homeless;            /* a pod of its own that has no other place, if that is why */
    const char *refusal;         /* what stops that pod; may be null even so */
    bool takes_pods;
    stw_pod_views pods; /* by name */
    stw_names arrivals;
} stw_node_view;

/* The unschedulable pods of one workload with one cause. */
typedef struct {
    const stw_workload_name *workload;
    const stw_impasse *why;
    stw_names pods;
    stw_names claims, unbound_claims; /* of the first pod */
} stw_stuck;

/* What the best removals save with at most a share of the moves. */
typedef struct {
    size_t moves, nodes;
    double saving;
} stw_milestone;

enum {
    STW_FIRST_TENTH,
    STW_FIRST_HALF,
    STW_ALL_MOVES,
    STW_MILESTONE_COUNT
};

typedef struct {
    const stw_plan *plan;
    bool kubectl_rules, consolidates;
    size_t moves;
    STW_LIST(stw_group_view) groups; /* by name */
    STW_LIST(stw_node_view) nodes;   /* by name, then the new ones */
    STW_LIST(stw_launch) launches;   /* the most nodes first */
    size_t karpenters;               /* of the nodes that the answer is about, those that its rules judge */
    STW_LIST(stw_stuck) stuck;       /* the most pods first */
    stw_pod_views pending;           /* by name */
    double growth_cost;              /* of the nodes that are added, but for those that take only moved pods */
    bool has_prices;
    stw_milestone milestones[STW_MILESTONE_COUNT]; /* with `consolidates` */
} stw_overview;
