/* A state, indexed for planning: pod classes, their static filters, and the counters that the dynamic ones read. It is
 * read-only, so threads share it; what changes is in each one's simulation. */
#pragma once

#include "kernel/base/vector.h"
#include "kernel/storage.h"

/* What a new node is like. */
typedef struct {
    stw_node node;
    STW_LIST(stw_pod) pods; /* those that it starts with */
    stw_str csi_node;       /* whose attach limits it has, or null */
    bool is_named; /* it stands for the one node of its name; else for any number, whose names nothing mentions */
} stw_template;

typedef STW_LIST(stw_template) stw_templates;

typedef enum {
    STW_COUNTED_DENSELY,
    STW_COUNTED_SPARSELY,
    STW_COUNTED_IN_TOTAL /* no domain's count passes 1, and only their number is read */
} stw_counting;

/* A count of pods, or of nodes, for each domain of a column. */
typedef struct {
    const stw_column *column;  /* null: each node is a domain */
    const stw_node_set *scope; /* null: all nodes take part */
    stw_counting counting;
    uint32_t offset;   /* of a dense one's counts */
    bool keeps_levels; /* a sparse one whose lowest count is wanted */
} stw_counter;

typedef struct {
    int64_t priority_cutoff; /* a pod below it is on no node */
    bool checks_tpus;
    bool moves_pods; /* else only pending pods, and those under a NoExecute taint, may be placed */
    const stw_vectors *vectors;
} stw_snapshot_options;

typedef struct {
    const stw_census *census;
    stw_snapshot_options options;
    stw_templates templates;
    const stw_node **models; /* the census's nodes, then the templates */
    size_t node_count, model_count;

    STW_LIST(stw_str) resources; /* the name of each column */
    int64_t **allocatable;       /* by resource and model */

    STW_LIST(stw_class) classes;
    stw_class_id *class_ids;           /* by pod */
    stw_class_id **template_class_ids; /* by template and its pod */

    STW_LIST(stw_counter) counters;
    STW_LIST(stw_counter_id) node_counters;
    size_t dense_counts;
    stw_storage storage;
} stw_snapshot;

const stw_snapshot *stw_snapshot_build(stw_arena *arena, const stw_census *census, stw_templates templates,
                                       stw_snapshot_options options);

static inline const stw_class *stw_class_of(const stw_snapshot *snapshot, stw_pod_id pod)
{
    return &snapshot->classes.items[snapshot->class_ids[pod]];
}

static inline bool stw_class_has(const stw_class *class, uint64_t any_of_flags)
{
    return (class->details->flags & any_of_flags) != 0;
}

static inline bool stw_is_expendable(const stw_snapshot *snapshot, const stw_class *class)
{
    return class->shape->priority < snapshot->options.priority_cutoff;
}

/* The amount of one resource column. */
static inline int64_t stw_demand_for(const stw_demand *demand, uint32_t resource)
{
    STW_EACH (need, demand->needs)
        if (need->resource == resource)
            return need->amount;
    return 0;
}
