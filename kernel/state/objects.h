/* What planning needs of each kind of object, with defaults applied. Every row starts with its key: the name, or
 * "namespace/name". Every pointer is interned (values.h). An absent string is null and an absent time STW_NO_TIME. */
#pragma once

#include "kernel/state/autoscaler.h"
#include "kernel/state/gangs.h"
#include "kernel/state/karpenter.h"
#include "kernel/state/profile.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* Features that a node declares and a pod may need. */
enum {
    STW_RESTART_ALL_CONTAINERS = 1 << 0,
    STW_HOST_NETWORK_USER_NAMESPACES = 1 << 1
};

/* What the replicas of a controller have in common, and the filters read. Interning it is the lookup of a pod's class:
 * by the XXH3 of the controller and the scheduling fields, then in full. */
typedef struct stw_shape {
    const stw_owner *owner;
    stw_str namespace_name;
    const stw_label *labels; /* but for the replica labels */
    const stw_amount *requests;
    const stw_requirement *node_selector; /* spec.nodeSelector; null when empty */
    const stw_node_term *node_affinity;   /* null when stw_pod.pin says it all */
    const stw_toleration *tolerations;
    const stw_host_port *ports;
    const stw_disk *disks;
    const stw_spread *spreads;
    const stw_affinity_term *affinity, *anti_affinity;
    int32_t priority;
    uint16_t features;
    uint16_t has_resource_claims; /* the details list them, unless they come from a packed stream of version 1 */
    const stw_gang_name *gang;

    /* What only the scores read, but for the name of the profile. */
    stw_str scheduler_name; /* null for default-scheduler */
    const stw_preferred_nodes *preferred_nodes;
    const stw_preferred_pods *preferred_pods;
    const stw_spread *soft_spreads; /* ScheduleAnyway; `spreads` are DoNotSchedule */
    const stw_str *images;          /* of containers and image volumes, repeats included, each with a tag */
    /* NodeResourcesFit's score pads the containers that ask for no cpu or memory. */
    const stw_amount *scored_requests; /* of the pod being scored: padded, with no pod-level request or resize */
    const stw_amount *padding;         /* of a pod on a node: what it counts for beyond what it holds */
    int64_t containers;                /* init containers too; STW_UNRECORDED if none of this part is known */
} stw_shape;

/* A packed stream of version 1 has nothing that only the scores read. */
#define STW_UNRECORDED (-1)

enum {
    STW_POD_TERMINAL = 1 << 0,      /* phase Succeeded or Failed */
    STW_POD_PHASE_PENDING = 1 << 1, /* phase Pending */
    STW_POD_READY = 1 << 2,         /* condition Ready is True */
    STW_POD_GATED = 1 << 3,
    STW_POD_DAEMON = 1 << 4, /* by its controller's kind, or by annotation */
    STW_POD_MIRROR = 1 << 5,
    STW_POD_SAFE_TO_EVICT = 1 << 6, /* at most one of these three is set, and do-not-disrupt overrides */
    STW_POD_EVICT_ON_COMPLETION = 1 << 7,
    STW_POD_NOT_SAFE_TO_EVICT = 1 << 8,
    STW_POD_LOCAL_STORAGE = 1 << 9, /* that no annotation excuses */
    STW_POD_HOST_NETWORK = 1 << 10,
    STW_POD_NEVER_PREEMPTS = 1 << 11,
    STW_POD_HAS_PRIORITY = 1 << 12,
    STW_POD_RESIZING = 1 << 13, /* it holds other than it asks */
    STW_POD_OTHER_SCHEDULER = 1 << 14,
    STW_POD_HAS_START_TIME = 1 << 15, /* `started` is its status.startTime */
    STW_POD_PREEMPTED = 1 << 16,      /* condition DisruptionTarget is True, for PreemptionByScheduler */
    STW_POD_HAS_DEADLINE = 1 << 17,   /* activeDeadlineSeconds */
    STW_POD_UNREADY = 1 << 18         /* condition Ready is False */
};

#define STW_FOR_LIFE (STW_LONGEST_SECONDS * STW_SECOND)

/* What may set a pod apart from its fellow replicas. Most pods share one. */
typedef struct stw_pod_details {
    const stw_label *replica_labels; /* those of stw_is_replica_label */
    const stw_pvc_use *pvcs;         /* in the pod's order */
    const stw_claim_use *device_claims;
    const stw_str *local_volumes; /* their names, with STW_POD_LOCAL_STORAGE; none from a packed stream of version 1 */
    stw_str kueue_queue;      /* namespace/name, or namespace/ with no name; only while a gate of Kueue's holds it */
    const stw_amount *held;   /* with STW_POD_RESIZING */
    const stw_amount *limits; /* as a quota counts them */
    const stw_recipe *recipe; /* only of a template, and of a manifest's pod */
    stw_str nominated_node;
    stw_str priority_class;
    stw_time deleted;
    stw_duration grace;          /* 0 unless it is terminating */
    stw_duration undisrupted;    /* by do-not-disrupt: for how long after it starts, or STW_FOR_LIFE, or 0 */
    stw_duration scale_up_delay; /* by its annotation, or 0 */
    uint64_t flags;
} stw_pod_details;

typedef struct {
    stw_str key;
    const stw_shape *shape;
    const stw_pod_details *details; /* never null */
    stw_str node;
    /* The node name of a required affinity that is just one term, `metadata.name In [name]`, as a daemon pod's is. */
    stw_str pin;
    stw_time created;
    stw_time started; /* status.startTime, else when PodScheduled became True, else created */
    stw_time newest;  /* the latest of created and its conditions' lastTransitionTime */
} stw_pod;

enum {
    STW_NODE_CORDONED = 1 << 0,
    STW_NODE_CONDITIONS_READY = 1 << 1, /* by Ready, DiskPressure and NetworkUnavailable; taints play no part */
    STW_NODE_SCALE_DOWN_DISABLED = 1 << 2,
    STW_NODE_SILENT = 1 << 3, /* Ready is Unknown */
    STW_NODE_TERMINATING = 1 << 4,
    STW_NODE_READY = 1 << 5,         /* Ready is True */
    STW_NODE_DO_NOT_DISRUPT = 1 << 6 /* which also disables scale-down */
};

typedef struct {
    stw_str key;
    const stw_label *labels;
    const stw_taint *taints;
    const stw_amount *allocatable, *capacity;
    const stw_image *images;
    stw_str annotated_pool; /* the pool that Cluster API's or OpenShift's annotations name */
    stw_str provider_id;    /* null when empty */
    stw_time created;
    stw_time readiness_changed; /* the latest lastTransitionTime of those three conditions */
    stw_time newest;            /* the latest of created, any condition's transition and any taint's timeAdded */
    uint32_t features;
    uint32_t flags;
} stw_node;

typedef struct {
    stw_str key;
    const stw_label *labels;         /* with kubernetes.io/metadata.name */
    const stw_label *applied_labels; /* by the last-applied annotation */
} stw_namespace;

enum {
    STW_READ_WRITE_ONCE = 1 << 0,
    STW_READ_ONLY_MANY = 1 << 1,
    STW_READ_WRITE_MANY = 1 << 2,
    STW_READ_WRITE_ONCE_POD = 1 << 3,
    STW_OTHER_ACCESS = 1 << 4
};

/* What a claim asks for, or a volume offers. */
typedef struct {
    stw_str storage_class;    /* null when absent, which the default class may fill in; "" is "no class" */
    stw_str volume_mode;      /* never null */
    stw_str attributes_class; /* null when empty */
    int64_t size;
    uint64_t access_modes;
} stw_storage_terms;

enum {
    STW_PVC_BIND_COMPLETED = 1 << 0,
    STW_PVC_LOST = 1 << 1,
    STW_PVC_TERMINATING = 1 << 2
};

typedef struct {
    stw_str key;
    stw_str uid;       /* "" when absent */
    stw_str owner_uid; /* its controller's; null with no controller */
    stw_storage_terms terms;
    const stw_requirement *selector; /* null puts no condition */
    stw_str volume;                  /* null when empty */
    stw_str selected_node;
    uint64_t flags;
} stw_pvc;

enum {
    STW_VOLUME_AVAILABLE = 1 << 0,
    STW_VOLUME_TERMINATING = 1 << 1
};

typedef struct {
    stw_str key;
    const stw_label *labels;
    stw_storage_terms terms;
    const stw_node_term *node_affinity;
    stw_str claim, claim_uid;   /* its claimRef: namespace/name, and the UID unless that is empty */
    stw_str csi_driver, handle; /* for a CSI volume */
    const stw_disk *disks;      /* for an in-tree one */
    uint64_t flags;
} stw_volume;

typedef struct {
    stw_str key;
    stw_str provisioner;                     /* null when empty */
    const stw_node_term *allowed_topologies; /* null when empty */
    stw_time created;
    uint32_t waits_for_consumer;
    uint32_t is_default;
} stw_storage_class;

typedef struct {
    stw_str driver;
    int64_t count;
} stw_attach_limit;

typedef struct {
    stw_str key;
    const stw_attach_limit *limits; /* only the drivers that give a count */
} stw_csi_node;

typedef struct {
    stw_str key;
    uint64_t tracks_capacity;
} stw_csi_driver;

typedef struct {
    stw_str key;
    stw_str storage_class;
    const stw_requirement *topology;
    int64_t largest; /* maximumVolumeSize, else capacity, else 0 */
    int64_t total;   /* capacity, else STW_GREATEST_AMOUNT; STW_UNRECORDED from a packed stream of version 1 */
} stw_storage_capacity;

typedef struct {
    stw_str key;
    stw_str attacher, node, volume;
} stw_volume_attachment;

typedef struct {
    stw_str key;
    stw_str namespace_name;
    const stw_requirement *selector;
    const stw_str *disrupted_pods; /* the names in status.disruptedPods, with no namespace */
    stw_portion min_available, max_unavailable;
    int32_t disruptions_allowed, current_healthy, desired_healthy;
    uint16_t has_status;
    uint16_t always_evicts_unhealthy; /* unhealthyPodEvictionPolicy is AlwaysAllow */
} stw_pdb;

typedef struct {
    stw_str key;
    int32_t value;
    uint16_t is_default, never_preempts;
} stw_priority_class;

typedef struct {
    stw_str key;
    stw_str namespace_name;
    const stw_requirement *selector; /* each requirement is `In` one value; null when empty */
} stw_service;

/* A KubeSchedulerConfiguration has no name, so all have the same key, and the last one read counts. */
typedef struct {
    stw_str key;
    const stw_profile *profiles; /* never null */
    const stw_str *unmodelled; /* sorted; what it sets that is not simulated, such as "extenders" or a plugin's name */
} stw_scheduler_configuration;

/* A StatefulSet's volumeClaimTemplates entry, or an ephemeral volume of a pod template. */
typedef struct {
    stw_str name;
    stw_storage_terms terms;
    const stw_requirement *selector;
    uint64_t ephemeral;
} stw_pvc_template;

/* A Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet, Job, CronJob or PodTemplate. Among
 * manifests, any other kind too: its key is then "namespace/name Kind". */
typedef struct {
    stw_str key;
    stw_str namespace_name;
    stw_str uid; /* "" when absent */
    const stw_owner *owner;
    /* The pod template, which is never null. Its shape has no owner, and its details list only named PVCs. */
    const stw_shape *shape;
    const stw_pod_details *details;
    stw_str node, pin;
    const stw_pvc_template *pvc_templates;
    const stw_requirement *selector;          /* of a Deployment, ReplicaSet, ReplicationController or StatefulSet */
    const stw_conduct *conduct;               /* null from a packed stream of version 1 */
    const stw_autoscaler_command *autoscaler; /* only of a Deployment of Cluster Autoscaler */
    int32_t replicas;                         /* for a Job or CronJob, parallelism */
    int32_t first_ordinal;
} stw_workload;

typedef struct {
    stw_str name;
    stw_time since;
} stw_instance;

#define STW_UNLIMITED INT32_MAX
#define STW_NO_PRICE (-1.0)
#define STW_GREATEST_PRICE 1e12

typedef struct {
    stw_str key;
    const stw_label *node_selector;
    const stw_node *template_node; /* its key is null */
    const stw_instance *unregistered;
    const stw_str *unknown_fields; /* paths such as "spec.maxsize", sorted */
    stw_time mismatch_since;
    double price;               /* or STW_NO_PRICE */
    int32_t min_size, max_size; /* max_size may be STW_UNLIMITED */
    int32_t priority;
    int32_t target_size; /* -1 when absent */
} stw_node_group;

#pragma GCC diagnostic pop

/* Whether controllers give each replica its own value of this label. */
static inline bool stw_is_replica_label(stw_str key)
{
    return stw_is(key, "statefulset.kubernetes.io/pod-name") || stw_is(key, "apps.kubernetes.io/pod-index") ||
           stw_is(key, "batch.kubernetes.io/job-completion-index");
}

static inline bool stw_pod_has(const stw_pod *pod, uint64_t any_of_flags)
{
    return (pod->details->flags & any_of_flags) != 0;
}

/* Whether it has a claim from spec.resourceClaims. */
static inline bool stw_lists_resource_claims(const stw_pod_details *details)
{
    return details->device_claims && details->device_claims->origin != STW_EXTENDED_CLAIM;
}

static inline bool stw_is_terminating(const stw_pod *pod)
{
    return pod->details->deleted != STW_NO_TIME;
}

/* What the pod takes from its node. */
static inline const stw_amount *stw_held_by(const stw_pod *pod)
{
    return stw_pod_has(pod, STW_POD_RESIZING) ? pod->details->held : pod->shape->requests;
}

/* The name in a key of this namespace. Not interned. */
static inline const char *stw_short_name(stw_str key, stw_str namespace_name)
{
    return key + stw_size(namespace_name) + 1;
}
