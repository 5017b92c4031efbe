/* A state, indexed for planning: pod classes, their static filters, and the counters that the dynamic ones read. It is
 * read-only, so threads share it; what changes is in each one's simulation. */
#pragma once

#include "kernel/base/vector.h"
#include "kernel/snapshot/devices.h"
#include "kernel/snapshot/storage.h"

/* What a new node is like. */
typedef struct {
    stw_node node;
    STW_LIST(stw_pod) pods; /* those that it starts with */
    stw_str csi_node;       /* whose attach limits it has, or null */
    stw_str device_node;    /* whose pools of devices it copies, or null */
    bool is_named;          /* it is the one node of its name; else it stands for any number of new nodes */
} stw_template;

typedef STW_LIST(stw_template) stw_templates;

typedef enum {
    STW_COUNTED_DENSELY,   /* few domains: an array of their counts */
    STW_COUNTED_BY_ROLL,   /* few pods: a list of their domains, which one cache line or two can hold */
    STW_COUNTED_SPARSELY,  /* many of both: a hash table that all such counters share */
    STW_COUNTED_IN_COLUMN, /* about as many pods as domains, or more: an array, and that table for the domains past it
                            */
    STW_COUNTED_IN_TOTAL   /* no domain's count passes 1, and only their number is read */
} stw_counting;

/* A count of pods, or of nodes, for each domain of a topology. */
typedef struct {
    const stw_topology *topology; /* null: each node is a domain */
    const stw_node_set *scope;    /* null: all nodes take part */
    stw_counting counting;
    uint32_t offset;     /* of its array of counts, or of its roll */
    uint32_t most_pods;  /* that it can hold at once; STW_NONE where new nodes add to it */
    bool is_lowest_read; /* a spread rule asks for its lowest count */
    bool is_mapped;      /* simulations keep its nodes as bits: see stw_nodes_counting */
    bool is_totalled;    /* and the sum of its counts, as it is part of a conflict with exemptions */
    bool heeds_cordons;  /* a node leaves its scope when it is cordoned, and so tainted */
} stw_counter;

typedef struct {
    int64_t priority_cutoff; /* a pod below it is on no node */
    bool checks_tpus;
    bool has_scores;     /* they will be prepared */
    bool may_overcommit; /* if a profile disables NodeResourcesFit. Else room always counts, as it does to a kubelet */
    bool moves_pods;     /* else only pending pods may be placed */
    bool spares_expendable_pods; /* a pod that never preempts cannot have their room */
    bool keeps_drained_nodes;    /* a node that is removed is still a domain of spreads, as kubectl leaves it */
    bool tries_pods_alone;       /* none is placed */
    bool pods_linger;            /* a replacement comes while the old pod still has its resource claims */
    stw_node_ids closed;         /* rising; they take only daemon pods, whatever others tolerate */
    stw_time now;
    const stw_vectors *vectors;
    int threads;
    stw_arena **arenas; /* by worker */
} stw_snapshot_options;

typedef struct {
    const stw_census *census;
    stw_snapshot_options options;
    stw_templates templates;
    const stw_node **models; /* the census's nodes, then the templates */
    size_t node_count, model_count;

    STW_LIST(stw_str) resources;  /* the name of each column */
    int64_t **allocatable;        /* by resource and model */
    uint32_t first_device_column; /* those from here on count devices (device_columns.c); STW_NONE without any */

    STW_LIST(stw_class) classes;
    stw_class_id *class_ids;           /* by pod */
    stw_class_id *run_class_ids;       /* by run of the census */
    stw_class_id **template_class_ids; /* by template and its pod */

    STW_LIST(stw_counter) counters;
    stw_counter_ids node_counters;
    stw_counter_ids *node_counters_of; /* by model: those whose scope may have it */
    size_t dense_counts, roll_places;
    bool heeds_cordons;  /* some counter does */
    bool has_exemptions; /* some conflict has */
    stw_storage storage;
    const stw_devices *devices; /* null if the state has no object of dynamic resource allocation */
    stw_profile default_profile;

    /* Once the scores are prepared. */
    const stw_topology *zones;
    const stw_node_set *zone_spread_reach; /* of the classes that must be spread over those, if few; may be null */
    int32_t lowest_priority;               /* of any class, whose pods can preempt none */
    bool has_padding;                      /* some class has */
} stw_snapshot;

/* A snapshot is built in three steps. After the first it has its models, resources and classes. The second takes one
 * thread, and others may read those meanwhile: it adds the counters, the storage, and each class's constraints, reach,
 * filters, traits and static verdicts. The scores, if they are wanted, are prepared next. The third step enlists the
 * classes in the counters. */
typedef struct stw_builder stw_builder;

const stw_snapshot *stw_snapshot_start(stw_arena *arena, const stw_census *census, stw_templates templates,
                                       stw_snapshot_options options, stw_builder **builder);
void stw_snapshot_prepare_filters(stw_builder *builder);
void stw_snapshot_finish(stw_builder *builder);

static inline const stw_class *stw_class_of(const stw_snapshot *snapshot, stw_pod_id pod)
{
    return &snapshot->classes.items[snapshot->class_ids[pod]];
}

/* For a pass over the classes: starts to fetch what the next few point to, which lies all over memory. */
static inline void stw_prefetch_classes_after(const stw_class *class, const stw_snapshot *snapshot)
{
    if (class->id + 12 >= snapshot->classes.count)
        return;
    stw_prefetch_bytes(class[8].shape, sizeof(stw_shape));
    stw_prefetch(&class[12].shape);
    stw_prefetch(class[8].details);
    stw_prefetch(class[8].labels);
    stw_prefetch(class[4].shape->owner);
    stw_prefetch(class[4].shape->anti_affinity);
    stw_prefetch(class[4].shape->spreads);
    stw_prefetch(class[4].details->pvcs);
}

static inline bool stw_is_cordoned(const stw_snapshot *snapshot, stw_model_id model)
{
    return (snapshot->models[model]->flags & STW_NODE_CORDONED) != 0;
}

/* The model of the template at this index. */
static inline stw_model_id stw_model_of_template(const stw_snapshot *snapshot, size_t template)
{
    return (stw_model_id)(snapshot->node_count + template);
}

/* Whether each node is a domain of the counter. */
static inline bool stw_is_by_node(const stw_snapshot *snapshot, stw_counter_id counter)
{
    const stw_topology *topology = snapshot->counters.items[counter].topology;

    return !topology || topology->is_hostname;
}

static inline bool stw_class_has(const stw_class *class, uint64_t any_of_flags)
{
    return (class->details->flags & any_of_flags) != 0;
}

static inline bool stw_may_preempt(const stw_class *class)
{
    return class->profile->preempts && !stw_class_has(class, STW_POD_NEVER_PREEMPTS);
}

/* Whether the pod cannot take room from expendable pods, which a simulation leaves out, and there are some. Only for a
 * placeable pod, once the scores are prepared. */
static inline bool stw_yields_to_expendable(const stw_snapshot *snapshot, stw_pod_id pod)
{
    return snapshot->lowest_priority < snapshot->options.priority_cutoff &&
           !stw_may_preempt(stw_class_of(snapshot, pod));
}

/* The models on which it is for DynamicResources, not NodeResourcesFit, to say that there is too little; or null. */
static inline const stw_node_set *stw_left_to_devices(const stw_snapshot *snapshot, uint32_t resource)
{
    return snapshot->devices ? snapshot->devices->delegating[resource] : NULL;
}

static inline bool stw_is_left_to_devices(const stw_snapshot *snapshot, uint32_t resource, stw_model_id model)
{
    const stw_node_set *models = stw_left_to_devices(snapshot, resource);

    return models && stw_set_has(models, model);
}

/* STW_NONE if no pod asks for the resource. */
static inline uint32_t stw_column_of(const stw_snapshot *snapshot, stw_str resource)
{
    for (uint32_t column = 0; column < snapshot->resources.count; column++)
        if (snapshot->resources.items[column] == resource)
            return column;
    return STW_NONE;
}

/* The amount of one resource column. */
static inline int64_t stw_demand_for(const stw_demand *demand, uint32_t resource)
{
    STW_EACH (need, demand->needs)
        if (need->resource == resource)
            return need->amount;
    return 0;
}
