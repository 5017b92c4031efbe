/* The answer of `explain`. */
#pragma once

#include "planners/documents/overview.h"

/* One of kube-scheduler's reasons, with its particulars. */
typedef struct {
    const char *reason;
    size_t nodes;
    const char *detail; /* such as "needs 4 cpu; the most free is 2.1, on n7"; may be "" */
} stw_node_refusal_detail;

typedef struct {
    stw_str group;
    const char *reason, *detail;
} stw_group_refusal_detail;

/* Why a pod has no place. */
typedef struct {
    stw_str pod;
    const char *message;
    STW_LIST(stw_node_refusal_detail) nodes;   /* the commonest first */
    STW_LIST(stw_group_refusal_detail) groups; /* by name; empty for a pod that would only move */
} stw_refusal_details;

#define STW_OUTCOMES(X)                        \
    X(STW_KEPT, "Kept")                        \
    X(STW_REMOVED, "Removed")                  \
    X(STW_ADDED, "Added")                      \
    X(STW_PLACED, "Placed")                    \
    X(STW_MOVED, "Moved")                      \
    X(STW_LEFT_UNSCHEDULABLE, "Unschedulable") \
    X(STW_IGNORED, "Ignored")

typedef enum {
    STW_OUTCOMES(STW_REASON_CONSTANT) STW_OUTCOME_COUNT
} stw_outcome;

/* One thing that would keep a node by itself. */
typedef struct {
    stw_blocker blocker; /* with no nodes */
    stw_str pod;         /* the one that blocks, waits or has no place; else null */
    const char *words;   /* where there is no such pod */
} stw_obstacle;

typedef struct {
    stw_str pod;
    stw_outcome outcome;
} stw_pod_outcome;

typedef struct {
    bool is_karpenters; /* the node is, or the pod's */
    bool is_node;
    stw_str name;
    stw_time now;
    stw_outcome outcome;
    const char *message; /* the outcome as a sentence */

    stw_str node, to; /* where a pod is, and where it goes */
    const stw_eviction *eviction;
    const stw_gang_outcome *gang; /* of a pod that is a member */

    stw_str group;
    stw_str resource; /* that sets a node's utilization; null for a pod or a new node */
    double utilization, threshold;
    const stw_removal *removal;
    stw_names arrivals;

    STW_LIST(stw_obstacle) obstacles; /* all of a kept node's; for a pod, the one that it is */
    const stw_refusal_details *no_place;
    const stw_contest *contest;       /* for a pod that the scheduler gives a node by its scores; else null */
    const stw_preemption *preemption; /* the one that a pod makes, or falls to; else null */
    stw_warnings warnings;

    /* Where a workload was asked about. All of the above is then of its worst-off pod, if it has any. */
    stw_workload_name workload;
    STW_LIST(stw_pod_outcome) pods; /* by name */
} stw_explanation;
