/* The flags that bear on an answer, as plain data. The option table gives the defaults. Text here is not interned. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/state/state.h"

typedef STW_LIST(const char *) stw_texts;

typedef struct {
    int64_t least, most;
} stw_range;

typedef struct {
    const char *type;
    stw_range range;
} stw_gpu_limit;

/* A row of --prices. An absent capacity type or zone is null, and stands for any. */
typedef struct {
    const char *instance_type, *capacity_type, *zone;
    double per_hour;
} stw_price;

typedef enum {
    STW_LEAST_WASTE,
    STW_MOST_PODS,
    STW_LEAST_NODES,
    STW_HIGHEST_PRIORITY,
    STW_LOWEST_PRICE,
    STW_FIRST_BY_NAME /* "random" */
} stw_expander;

typedef STW_LIST(stw_expander) stw_expanders;

typedef enum {
    STW_AUTOSCALER_RULES,
    STW_KUBECTL_RULES
} stw_rules;

typedef enum {
    STW_SCHEDULER_PLACEMENT,
    STW_EXACT_PLACEMENT
} stw_placement_mode;

typedef enum {
    STW_CURRENT_REPLICAS,
    STW_MAX_REPLICAS
} stw_scaler_size;

/* What was taken from Cluster Autoscaler's Deployment. */
typedef struct {
    const char *deployment; /* "namespace/name"; null if none was used */
    stw_texts arguments;    /* those that took effect, in its order, each as "--name=value" */
} stw_discovery;

typedef struct {
    stw_discovery discovered;
    stw_time now;
    int threads;         /* at least 1 */
    const char *vectors; /* the name of a vector variant; null for the fastest */
    int64_t expendable_pods_priority_cutoff;

    /* The simulated scheduler. */
    stw_placement_mode placement;
    bool scores;        /* `fit` */
    int64_t rehearsals; /* `verify`; none unless it is positive */
    int64_t seed;       /* `schedule` and `verify`; negative for the command's default */

    /* Groups and their templates. */
    STW_LIST(stw_price) prices;
    bool discover, infer_groups;
    stw_duration max_node_provision_time, max_node_startup_time;
    bool force_delete_unregistered_nodes, force_ds, scale_from_unschedulable;
    stw_texts startup_taints, startup_taint_prefixes, status_taints;
    stw_texts lost_selectors; /* --lose: no NodePool launches such a node */

    /* Scaling up. */
    int64_t max_nodes_total;             /* 0 is no limit */
    stw_range cores_total, memory_total; /* memory in GiB */
    STW_LIST(stw_gpu_limit) gpu_totals;
    stw_expanders expanders;
    stw_texts allowed_scheduler_names; /* each is a comma-separated list; with none, all are allowed */
    bool enforce_node_group_min_size, balance_similar_node_groups;
    stw_texts balancing_labels, balancing_ignore_labels;
    double memory_difference_ratio, max_allocatable_difference_ratio, max_free_difference_ratio;

    /* Scaling down. */
    bool scale_down_enabled, scale_down_unready_enabled;
    double scale_down_utilization_threshold, scale_down_gpu_utilization_threshold;
    bool ignore_daemonsets_utilization, ignore_mirror_pods_utilization;
    bool consolidate;
    stw_texts groups_with_no_minimum; /* only `savings` supposes any */
    int64_t max_moves;                /* negative is no limit */
    double min_savings;               /* in percent */
    double move_cost;                 /* of one restart, in the currency of the prices */

    /* Drain rules. */
    stw_rules rules;
    bool skip_nodes_with_system_pods, skip_nodes_with_local_storage, skip_nodes_with_custom_controller_pods;
    int64_t min_replica_count;
    stw_duration blocking_system_pod_disruption_timeout;

    /* What the what-ifs leave behind (what_if.h). */
    STW_LIST(stw_node) lost_nodes;       /* by name: they still name their groups, which cannot grow */
    bool unlisted_kinds[STW_KIND_COUNT]; /* the input itself had none, so a missing one means nothing */

    /* `rollout` and `survive`. */
    stw_scaler_size scaler_size;
    const char *each_of; /* zone, node or a label's key */
    bool no_new_nodes;
    bool plays_a_change; /* set by those commands themselves */

    int64_t max_blockers; /* `savings` */

    /* `drain` and `verify`. */
    stw_texts nodes;
    const char *selector; /* as kubectl's -l takes it */
    bool each, replace, steps_only;
} stw_policy;
