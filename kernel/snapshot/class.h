/* A class: pods that every rule treats alike, with what the filters have worked out about them. */
#pragma once

#include "kernel/devices/wants.h"

typedef uint32_t stw_class_id;
typedef uint32_t stw_counter_id;
typedef STW_LIST(stw_counter_id) stw_counter_ids;

/* The filters, in kube-scheduler's order. */
typedef enum {
    STW_PINNED_NAMES,
    STW_NODE_UNSCHEDULABLE,
    STW_TAINT_TOLERATION,
    STW_NODE_AFFINITY,
    STW_NODE_PORTS,
    STW_NODE_RESOURCES,
    STW_VOLUME_RESTRICTIONS,
    STW_VOLUME_LIMITS,
    STW_VOLUME_BINDING,
    STW_VOLUME_ZONE,
    STW_TOPOLOGY_SPREAD,
    STW_POD_AFFINITY,
    STW_DYNAMIC_RESOURCES,
    STW_DECLARED_FEATURES,
    STW_EXPENDABLE_ROOM, /* our own */
    STW_FILTER_COUNT
} stw_filter_id;

/* Why a node refuses a pod: the constant, its filter, and kube-scheduler's words. */
#define STW_REFUSALS(X)                                                                                               \
    X(STW_FITS, STW_FILTER_COUNT, "")                                                                                 \
    X(STW_OUTSIDE_PINNED_NAMES, STW_PINNED_NAMES, "node(s) didn't satisfy plugin(s) [NodeAffinity]")                  \
    X(STW_CORDONED, STW_NODE_UNSCHEDULABLE, "node(s) were unschedulable")                                             \
    X(STW_UNTOLERATED_TAINT, STW_TAINT_TOLERATION, "node(s) had untolerated taint(s)")                                \
    X(STW_NOT_SELECTED, STW_NODE_AFFINITY, "node(s) didn't match Pod's node affinity/selector")                       \
    X(STW_PORT_IN_USE, STW_NODE_PORTS, "node(s) didn't have free ports for the requested pod ports")                  \
    X(STW_INSUFFICIENT, STW_NODE_RESOURCES, "Insufficient")                                                           \
    X(STW_DISK_IN_USE, STW_VOLUME_RESTRICTIONS, "node(s) had no available disk")                                      \
    X(STW_PVC_IN_USE, STW_VOLUME_RESTRICTIONS,                                                                        \
      "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another " \
      "pod")                                                                                                          \
    X(STW_TOO_MANY_VOLUMES, STW_VOLUME_LIMITS, "node(s) exceed max volume count")                                     \
    X(STW_VOLUME_ELSEWHERE, STW_VOLUME_BINDING, "node(s) didn't match PersistentVolume's node affinity")              \
    X(STW_NO_VOLUME_TO_BIND, STW_VOLUME_BINDING, "node(s) didn't find available persistent volumes to bind")          \
    X(STW_NO_FREE_STORAGE, STW_VOLUME_BINDING, "node(s) did not have enough free storage")                            \
    X(STW_VOLUME_MISSING, STW_VOLUME_BINDING,                                                                         \
      "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)")                                    \
    X(STW_OUTSIDE_VOLUME_ZONE, STW_VOLUME_ZONE, "node(s) had no available volume zone")                               \
    X(STW_TOO_SKEWED, STW_TOPOLOGY_SPREAD, "node(s) didn't match pod topology spread constraints")                    \
    X(STW_NO_SPREAD_LABEL, STW_TOPOLOGY_SPREAD,                                                                       \
      "node(s) didn't match pod topology spread constraints (missing required label)")                                \
    X(STW_AFFINITY_UNMET, STW_POD_AFFINITY, "node(s) didn't match pod affinity rules")                                \
    X(STW_ANTI_AFFINITY_UNMET, STW_POD_AFFINITY, "node(s) didn't match pod anti-affinity rules")                      \
    X(STW_EXISTING_ANTI_AFFINITY_UNMET, STW_POD_AFFINITY, "node(s) didn't satisfy existing pods anti-affinity rules") \
    X(STW_CLAIM_ELSEWHERE, STW_DYNAMIC_RESOURCES, "resourceclaim not available on the node")                          \
    X(STW_CLAIM_FULL, STW_DYNAMIC_RESOURCES, "resourceclaim in use")                                                  \
    X(STW_CLAIMS_UNALLOCATED, STW_DYNAMIC_RESOURCES, "cannot allocate all claims")                                    \
    X(STW_DEVICE_SEARCH_FAILS, STW_DYNAMIC_RESOURCES, "failed to allocate devices")                                   \
    X(STW_DEVICE_SEARCH_TOO_LONG, STW_DYNAMIC_RESOURCES, "timed out trying to allocate devices")                      \
    X(STW_MISSING_FEATURE, STW_DECLARED_FEATURES, "node(s) didn't match Pod's required features")                     \
    X(STW_HELD_BY_EXPENDABLE, STW_EXPENDABLE_ROOM, "node(s) had room only for a pod that preempts")

#define STW_REFUSAL_CONSTANT(constant, filter, text) constant,
typedef enum {
    STW_REFUSALS(STW_REFUSAL_CONSTANT) STW_REFUSAL_COUNT
} stw_refusal;

/* The columns of free room that every snapshot has. Other resources follow. */
enum {
    STW_CPU,
    STW_MEMORY,
    STW_POD_SLOTS,
    STW_FIRST_OTHER_RESOURCE
};

typedef struct {
    uint32_t resource;
    int64_t amount; /* positive */
} stw_need;

/* Requests by column, with the pod's slot. Classes that ask for the same share one. */
typedef struct {
    int64_t cpu, memory;
    STW_LIST(stw_need) needs;  /* all of them */
    STW_LIST(stw_need) others; /* those past STW_POD_SLOTS */
} stw_demand;

/* A counter that must be zero in the node's domain, but for the pods that are exempt. Ask stw_conflicts_at. */
typedef struct {
    stw_counter_id counter;
    stw_refusal refusal;
    const stw_counter_ids *exempt; /* disjoint parts of the counter, by the same domains; most often null */
} stw_conflict;

typedef struct {
    stw_counter_id pods, nodes; /* the selected pods, and the nodes that take part */
    int32_t max_skew, min_domains;
    bool counts_itself;
    const stw_requirement *selector;
} stw_spread_rule;

typedef struct stw_pvc_record stw_pvc_record;
typedef struct stw_preferences stw_preferences;

/* What the dynamic filters have prepared for a class. Most classes have none of it, and share one empty record. */
typedef struct {
    STW_LIST(stw_conflict) conflicts; /* in the filters' order */
    STW_LIST(stw_spread_rule) spreads;
    STW_LIST(stw_counter_id) affinity_counters; /* for each affinity term, the pods that all the terms select */
    bool matches_own_affinity;
    STW_LIST(const stw_pvc_record *) pvcs;         /* for each of the pod's claims; null for a missing one */
    STW_LIST(const stw_pvc_record *) waiting_pvcs; /* in the order in which they choose */
    const char *prefilter_refusal;                 /* why every node refuses it, or null */
    const char *prefilter_plugin;
} stw_constraints;

/* The static filters' verdicts. Classes with the same constraints share one. */
typedef struct {
    const stw_node_set *by_filter[STW_FILTER_COUNT]; /* null for a dynamic filter */
    const stw_node_set *by_all;
    bool refuse_after_resources; /* one that comes after STW_NODE_RESOURCES refuses some model */
} stw_static_verdicts;

/* What planners may assume about a class, so as to skip work. A class has a trait only if every dynamic filter has
 * promised it, so a filter that promises nothing makes plans slower, and never wrong. */
enum {
    /* The bin packer can tell where its pods fit: from their reach, their room, and their conflicts, spreads and
     * affinity over nodes or a few zones. Without it they are placed one by one. */
    STW_PACKABLE = 1 << 0,

    /* A node that refuses its pod still does once other pods have landed. Without it, a pod that is refused is tried
     * again after the others, and on every node. */
    STW_ORDER_FREE = 1 << 1,

    /* A node that refuses its pod still does once other nodes have been drained. Without it, only want of room can
     * rule out a drain before it is tried. */
    STW_ONLY_GETS_STRICTER = 1 << 2,

    STW_ALL_TRAITS = STW_PACKABLE | STW_ORDER_FREE | STW_ONLY_GETS_STRICTER
};

typedef uint8_t stw_traits;

/* A bit for each stw_filter_id. */
typedef uint32_t stw_filter_set;

_Static_assert(STW_FILTER_COUNT <= 8 * sizeof(stw_filter_set), "stw_filter_set must be widened");

/* The sum of two bounds on a number of pods, where STW_NONE is no bound. */
static inline uint32_t stw_add_most_pods(uint32_t one, uint32_t other)
{
    return one + STW_MIN(other, STW_NONE - one);
}

/* What binding and searching read comes first, to share a cache line. */
typedef struct {
    const stw_demand *asks, *holds;
    const stw_constraints *constraints;
    const stw_node_set *reach; /* the models that the static filters and its bound volumes allow */
    STW_LIST(stw_counter_id) counted_in;
    stw_filter_set filters; /* the dynamic ones that can refuse it, resources aside */
    stw_traits traits;
    bool is_placeable;  /* else it has no reach, filters, traits or static verdicts */
    bool is_expendable; /* its priority is below the cutoff, so its pods are on no node */
    bool shares_claims; /* some resource claim of its pods is not their own */
    uint32_t most_pods; /* how many it has; STW_NONE if each new node brings one more */

    stw_class_id id; /* a copy that stands for the class keeps it */
    stw_str first_pod;
    const stw_shape *shape;
    const stw_pod_details *details; /* less what tells only one replica from another: see classes.c */
    const stw_label *labels;
    stw_str pin;
    const stw_wants *wants;         /* null if it needs no device */
    const stw_node_set *counted_on; /* the models on which the columns of devices say all about those; or null */
    const stw_static_verdicts *static_verdicts;
    const stw_profile *profile;         /* of a placeable class */
    const stw_preferences *preferences; /* of a placeable class, once the scores are prepared */
} stw_class;

/* Runs with `part` pointing to each counter of the pods that a conflict exempts. */
#define STW_EACH_EXEMPT(part, conflict)                                                      \
    for (const stw_counter_id *part = (conflict)->exempt ? (conflict)->exempt->items : NULL; \
         part && part < (conflict)->exempt->items + (conflict)->exempt->count; part++)

/* Whether a pod of the class keeps those that have this conflict out of its domain. */
static inline bool stw_causes_conflict(const stw_class *class, const stw_conflict *conflict)
{
    int count = 0;

    STW_EACH (counter, class->counted_in) {
        count += *counter == conflict->counter;
        STW_EACH_EXEMPT (part, conflict)
            count -= *counter == *part;
    }
    return count > 0;
}

static inline bool stw_depends_on_order(const stw_class *class)
{
    return !(class->traits & STW_ORDER_FREE);
}

/* Whether its reach and `asks` say which nodes take it. Classes with one demand want the same devices. */
static inline bool stw_needs_only_room_and_devices(const stw_class *class)
{
    return !(class->filters & ~stw_bit(STW_DYNAMIC_RESOURCES));
}

/* Whether its devices behave as room does: they are each node's own, and classes with one demand want the same. */
static inline bool stw_wants_local_devices(const stw_class *class)
{
    return class->filters & stw_bit(STW_DYNAMIC_RESOURCES) && class->wants->stay_on_node && class->asks->needs.count;
}
