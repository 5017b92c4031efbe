/* The decoded objects, by kind and key. It knows nothing of flags or of the time. */
#pragma once

#include "kernel/base/map.h"
#include "kernel/state/objects.h"

/* Each kind: its constant, its name in the API, and its row. */
#define STW_KINDS(X)                                                                           \
    X(STW_NODES, "Node", stw_node)                                                             \
    X(STW_PODS, "Pod", stw_pod)                                                                \
    X(STW_NAMESPACES, "Namespace", stw_namespace)                                              \
    X(STW_NODE_GROUPS, "NodeGroup", stw_node_group)                                            \
    X(STW_PDBS, "PodDisruptionBudget", stw_pdb)                                                \
    X(STW_PRIORITY_CLASSES, "PriorityClass", stw_priority_class)                               \
    X(STW_PVCS, "PersistentVolumeClaim", stw_pvc)                                              \
    X(STW_VOLUMES, "PersistentVolume", stw_volume)                                             \
    X(STW_STORAGE_CLASSES, "StorageClass", stw_storage_class)                                  \
    X(STW_CSI_NODES, "CSINode", stw_csi_node)                                                  \
    X(STW_CSI_DRIVERS, "CSIDriver", stw_csi_driver)                                            \
    X(STW_STORAGE_CAPACITIES, "CSIStorageCapacity", stw_storage_capacity)                      \
    X(STW_VOLUME_ATTACHMENTS, "VolumeAttachment", stw_volume_attachment)                       \
    X(STW_SERVICES, "Service", stw_service)                                                    \
    X(STW_SCHEDULER_CONFIGURATIONS, "KubeSchedulerConfiguration", stw_scheduler_configuration) \
    X(STW_LIMIT_RANGES, "LimitRange", stw_limit_range)                                         \
    X(STW_QUOTAS, "ResourceQuota", stw_quota)                                                  \
    X(STW_RUNTIME_CLASSES, "RuntimeClass", stw_runtime_class)                                  \
    X(STW_POD_SCALERS, "HorizontalPodAutoscaler", stw_pod_scaler)                              \
    X(STW_VERTICAL_SCALERS, "VerticalPodAutoscaler", stw_vertical_scaler)                      \
    X(STW_NODE_POOLS, "NodePool", stw_node_pool)                                               \
    X(STW_NODE_CLAIMS, "NodeClaim", stw_node_claim)                                            \
    X(STW_INSTANCE_TYPES, "InstanceType", stw_instance_type)                                   \
    X(STW_CONFIG_MAPS, "ConfigMap", stw_config_map)                                            \
    X(STW_MACHINE_DEPLOYMENTS, "MachineDeployment", stw_machine_set)                           \
    X(STW_MACHINE_SETS, "MachineSet", stw_machine_set)                                         \
    X(STW_RESOURCE_SLICES, "ResourceSlice", stw_resource_slice)                                \
    X(STW_DEVICE_CLASSES, "DeviceClass", stw_device_class)                                     \
    X(STW_DEVICE_TAINT_RULES, "DeviceTaintRule", stw_device_taint_rule)                        \
    X(STW_RESOURCE_CLAIMS, "ResourceClaim", stw_resource_claim)                                \
    X(STW_CLAIM_TEMPLATES, "ResourceClaimTemplate", stw_claim_template)                        \
    X(STW_VOLCANO_GROUPS, "PodGroup", stw_pod_group)                                           \
    X(STW_COSCHEDULING_GROUPS, "PodGroup", stw_pod_group)                                      \
    X(STW_KUBERNETES_GROUPS, "PodGroup", stw_pod_group)                                        \
    X(STW_PROVISIONING_REQUESTS, "ProvisioningRequest", stw_provisioning_request)              \
    X(STW_POD_TEMPLATES, "PodTemplate", stw_workload)                                          \
    X(STW_DEPLOYMENTS, "Deployment", stw_workload)                                             \
    X(STW_REPLICA_SETS, "ReplicaSet", stw_workload)                                            \
    X(STW_REPLICATION_CONTROLLERS, "ReplicationController", stw_workload)                      \
    X(STW_STATEFUL_SETS, "StatefulSet", stw_workload)                                          \
    X(STW_DAEMON_SETS, "DaemonSet", stw_workload)                                              \
    X(STW_JOBS, "Job", stw_workload)                                                           \
    X(STW_CRON_JOBS, "CronJob", stw_workload)                                                  \
    X(STW_CUSTOM_WORKLOADS, "custom workload", stw_workload)

#define STW_KIND_CONSTANT(constant, name, row) constant,
typedef enum {
    STW_KINDS(STW_KIND_CONSTANT) STW_KIND_COUNT,
    STW_FIRST_WORKLOAD = STW_DEPLOYMENTS
} stw_kind;

/* Rows stand in the order of the input, which must decide nothing: see stw_state_sorted. */
typedef struct {
    void *rows;
    size_t count, capacity;
    stw_map positions; /* of each key, plus one; 0 once it is deleted. Pods and nodes that are in order have none */
} stw_table;

typedef struct {
    stw_interner *interner; /* borrowed */
    stw_arena arena;
    stw_table tables[STW_KIND_COUNT];
} stw_state;

/* An empty state is `(stw_state){.interner = interner}`. This frees the rows, and leaves it empty. */
void stw_state_release(stw_state *state);

/* Adds every object of another state, which has the same interner. */
void stw_state_merge(stw_state *state, const stw_state *other);

const char *stw_kind_name(stw_kind kind);
size_t stw_row_size(stw_kind kind);

/* The name, with its API group where several kinds share it: "PodGroup.scheduling.volcano.sh". */
const char *stw_distinct_kind_name(stw_kind kind);

/* STW_KIND_COUNT for a kind that we don't use, and for "PodGroup", which only an API group can tell. */
stw_kind stw_kind_named(const char *name, size_t length);

/* The kind that a stw_gang_name's key is looked up in. */
stw_kind stw_kind_of_gang(stw_gang_source source);

/* Makes room for this many more objects. */
void stw_state_reserve(stw_state *state, stw_kind kind, size_t more);

/* The same, and so many threads fetch its memory from the system. */
void stw_state_reserve_using(stw_state *state, stw_kind kind, size_t more, int threads);

/* Room for this many rows, after the last. Rows that are written there need not be copied by stw_state_put_rows. */
void *stw_state_room(stw_state *state, stw_kind kind, size_t count);

/* Puts each of these rows in turn. Say whether their keys are known to rise. */
void stw_state_put_rows(stw_state *state, stw_kind kind, const void *rows, size_t count, bool keys_rise);

/* Copies the row in, in place of any with its key. Pointers to rows of this kind are then stale, as after a delete. */
void stw_state_put(stw_state *state, stw_kind kind, const void *row);
void stw_state_delete(stw_state *state, stw_kind kind, stw_str key);

/* Deletes every object of a kind. */
void stw_state_clear(stw_state *state, stw_kind kind);

/* The row with this key, or null. */
const void *stw_state_find(const stw_state *state, stw_kind kind, stw_str key);

/* The shape's controller, if it is an object of this kind; else null. */
const stw_workload *stw_state_controller(const stw_state *state, stw_kind kind, const stw_shape *shape,
                                         stw_arena *scratch);

/* Whether the rows of a kind are known to stand in the order of their keys. */
bool stw_state_is_in_order(const stw_state *state, stw_kind kind);

static inline size_t stw_state_count(const stw_state *state, stw_kind kind)
{
    return state->tables[kind].count;
}

/* Pointers to the rows of a kind, by key. */
const void **stw_state_sorted(stw_arena *arena, const stw_state *state, stw_kind kind);

/* The profile that the state's KubeSchedulerConfiguration has for a shape's `scheduler_name`, or null. */
const stw_profile *stw_configured_profile(const stw_state *state, stw_str scheduler_name);

/* The default `now`: the newest time of any Node or Pod, or STW_NO_TIME. */
stw_time stw_state_newest_time(const stw_state *state);

/* Runs with `row` pointing to each object of a kind, in no fixed order. */
#define STW_EACH_ROW(type, row, state, kind)           \
    for (const type *row = (state)->tables[kind].rows; \
         row && row < (const type *)(state)->tables[kind].rows + (state)->tables[kind].count; row++)
