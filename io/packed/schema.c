#include "io/packed/schema.h"

#include "io/objects/constraints.h"
#include "io/objects/images.h"
#include "io/packed/columns.h"
#include "io/packed/faults.h"

#define STORAGE_TERMS(row)                                                 \
    OPTIONAL("storageClass", row, terms.storage_class, STRINGS),           \
        REQUIRED("volumeMode", row, terms.volume_mode, STRINGS),           \
        OPTIONAL("attributesClass", row, terms.attributes_class, STRINGS), \
        INTEGER("size", row, terms.size, 0, STW_GREATEST_AMOUNT),          \
        FLAGS("accessModes", row, terms.access_modes, STW_OTHER_ACCESS)

#define SCORER_WEIGHT(constant, name, weight) INTEGER(name, stw_profile, weights[constant], 0, STW_GREATEST_WEIGHT),

typedef struct {
    stw_str value;
} listed_string;

static const stw_packed_column string_lists[] = {REQUIRED("value", listed_string, value, STRINGS)};

static const stw_packed_column labels[] = {
    REQUIRED("key", stw_label, key, STRINGS),
    REQUIRED("value", stw_label, value, STRINGS),
};

static const stw_packed_column amounts[] = {
    REQUIRED("resource", stw_amount, resource, STRINGS),
    INTEGER("amount", stw_amount, amount, 1, STW_GREATEST_AMOUNT),
};

static const stw_packed_column selectors[] = {
    REQUIRED("key", stw_requirement, key, STRINGS),
    OPTIONAL("values", stw_requirement, values, STRING_LISTS),
    INTEGER("operator", stw_requirement, operation, STW_IN, STW_NOT_IN_OWN),
};

static const stw_packed_column node_selectors[] = {
    OPTIONAL("labels", stw_node_term, labels, SELECTORS),
    OPTIONAL("fields", stw_node_term, fields, SELECTORS),
};

static const stw_packed_column taints[] = {
    REQUIRED("key", stw_taint, key, STRINGS),
    OPTIONAL("value", stw_taint, value, STRINGS),
    TIME("added", stw_taint, added),
    INTEGER("effect", stw_taint, effect, STW_ANY_EFFECT, STW_OTHER_EFFECT),
};

static const stw_packed_column tolerations[] = {
    OPTIONAL("key", stw_toleration, key, STRINGS),
    OPTIONAL("value", stw_toleration, value, STRINGS),
    INTEGER("seconds", stw_toleration, seconds, INT64_MIN, STW_FOREVER),
    INTEGER("operator", stw_toleration, operation, STW_EXISTS, STW_OTHER_OPERATOR),
    INTEGER("effect", stw_toleration, effect, STW_ANY_EFFECT, STW_OTHER_EFFECT),
};

static const stw_packed_column ports[] = {
    OPTIONAL("address", stw_host_port, address, STRINGS),
    REQUIRED("protocol", stw_host_port, protocol, STRINGS),
    INTEGER("port", stw_host_port, port, 1, INT32_MAX),
};

static const stw_packed_column disks[] = {
    REQUIRED("name", stw_disk, name, STRINGS),
    INTEGER("source", stw_disk, source, STW_AWS_EBS, STW_RBD),
    BOOLEAN("readOnly", stw_disk, read_only),
};

static const stw_packed_column spreads[] = {
    MAYBE_EMPTY("selector", stw_spread, selector, SELECTORS),
    REQUIRED("topologyKey", stw_spread, topology_key, STRINGS),
    COUNT("maxSkew", stw_spread, max_skew),
    INTEGER("minDomains", stw_spread, min_domains, 1, INT32_MAX),
    BOOLEAN("ignoresNodeAffinity", stw_spread, ignores_node_affinity),
    BOOLEAN("honorsTaints", stw_spread, honors_taints),
};

static const stw_packed_column affinities[] = {
    MAYBE_EMPTY("selector", stw_affinity_term, selector, SELECTORS),
    OPTIONAL("namespaces", stw_affinity_term, namespaces, STRING_LISTS),
    MAYBE_EMPTY("namespaceSelector", stw_affinity_term, namespace_selector, SELECTORS),
    REQUIRED("topologyKey", stw_affinity_term, topology_key, STRINGS),
};

static const stw_packed_column pvc_uses[] = {
    REQUIRED("claim", stw_pvc_use, claim, STRINGS),
    OPTIONAL("ownerUID", stw_pvc_use, owner_uid, STRINGS),
};

static const stw_packed_column attach_limits[] = {
    REQUIRED("driver", stw_attach_limit, driver, STRINGS),
    COUNT("count", stw_attach_limit, count),
};

static const stw_packed_column pvc_templates[] = {
    REQUIRED("name", stw_pvc_template, name, STRINGS),
    STORAGE_TERMS(stw_pvc_template),
    OPTIONAL("selector", stw_pvc_template, selector, SELECTORS),
    BOOLEAN("ephemeral", stw_pvc_template, ephemeral),
};

static const stw_packed_column instances[] = {
    REQUIRED("name", stw_instance, name, STRINGS),
    TIME("since", stw_instance, since),
};

static const stw_packed_column preferred_nodes[] = {
    OPTIONAL("labels", stw_preferred_nodes, term.labels, SELECTORS),
    OPTIONAL("fields", stw_preferred_nodes, term.fields, SELECTORS),
    INTEGER("weight", stw_preferred_nodes, weight, 1, STW_HEAVIEST_TERM),
};

static const stw_packed_column preferred_pods[] = {
    MAYBE_EMPTY("selector", stw_preferred_pods, term.selector, SELECTORS),
    OPTIONAL("namespaces", stw_preferred_pods, term.namespaces, STRING_LISTS),
    MAYBE_EMPTY("namespaceSelector", stw_preferred_pods, term.namespace_selector, SELECTORS),
    REQUIRED("topologyKey", stw_preferred_pods, term.topology_key, STRINGS),
    INTEGER("weight", stw_preferred_pods, weight, -STW_HEAVIEST_TERM, STW_HEAVIEST_TERM),
};

static const stw_packed_column images[] = {
    REQUIRED("name", stw_image, name, STRINGS),
    INTEGER("size", stw_image, size, 0, STW_LARGEST_IMAGE),
};

static const stw_packed_column weighted_resources[] = {
    REQUIRED("resource", stw_weighted_resource, resource, STRINGS),
    INTEGER("weight", stw_weighted_resource, weight, 1, 100),
};

static const stw_packed_column ratio_shapes[] = {
    INTEGER("utilization", stw_ratio_point, utilization, 0, 100),
    INTEGER("score", stw_ratio_point, score, 0, 10),
};

static const stw_packed_column profiles[] = {
    OPTIONAL("name", stw_profile, name, STRINGS),
    OPTIONAL("disabledFilters", stw_profile, disabled_filters, STRING_LISTS),
    REQUIRED("fitResources", stw_profile, fit_resources, WEIGHTED_RESOURCES),
    REQUIRED("balanceResources", stw_profile, balance_resources, WEIGHTED_RESOURCES),
    OPTIONAL("ratioShape", stw_profile, ratio_shape, RATIO_SHAPES),
    MAYBE_EMPTY("addedAffinity", stw_profile, added_affinity, NODE_SELECTORS),
    OPTIONAL("addedPreferences", stw_profile, added_preferences, PREFERRED_NODES),
    OPTIONAL("defaultSpreads", stw_profile, default_spreads, SPREADS),
    OPTIONAL("defaultSoftSpreads", stw_profile, default_soft_spreads, SPREADS),
    STW_SCORERS(SCORER_WEIGHT) /* each is named for its plugin */
    INTEGER("fitStrategy", stw_profile, fit_strategy, STW_LEAST_ALLOCATED, STW_BY_RATIO),
    INTEGER("sampledPercent", stw_profile, sampled_percent, 0, 100),
    INTEGER("hardAffinityWeight", stw_profile, hard_affinity_weight, 0, STW_HEAVIEST_TERM),
    BOOLEAN("ignoresOthersPreferences", stw_profile, ignores_others_preferences),
    BOOLEAN("hasSystemSpreads", stw_profile, has_system_spreads),
    BOOLEAN("preempts", stw_profile, preempts),
};

static const stw_packed_column owners[] = {
    REQUIRED("apiGroup", stw_owner, api_group, STRINGS),
    REQUIRED("kind", stw_owner, kind, STRINGS),
    REQUIRED("name", stw_owner, name, STRINGS),
    REQUIRED("uid", stw_owner, uid, STRINGS),
};

static const stw_packed_column shapes[] = {
    OPTIONAL("owner", stw_shape, owner, OWNERS),
    REQUIRED("namespace", stw_shape, namespace_name, STRINGS),
    OPTIONAL("labels", stw_shape, labels, LABELS),
    OPTIONAL("requests", stw_shape, requests, AMOUNTS),
    OPTIONAL("nodeSelector", stw_shape, node_selector, SELECTORS),
    MAYBE_EMPTY("nodeAffinity", stw_shape, node_affinity, NODE_SELECTORS),
    OPTIONAL("tolerations", stw_shape, tolerations, TOLERATIONS),
    OPTIONAL("ports", stw_shape, ports, PORTS),
    OPTIONAL("disks", stw_shape, disks, DISKS),
    OPTIONAL("spreads", stw_shape, spreads, SPREADS),
    OPTIONAL("affinity", stw_shape, affinity, AFFINITIES),
    OPTIONAL("antiAffinity", stw_shape, anti_affinity, AFFINITIES),
    INT32("priority", stw_shape, priority),
    FLAGS("features", stw_shape, features, STW_HOST_NETWORK_USER_NAMESPACES),
    BOOLEAN("hasResourceClaims", stw_shape, has_resource_claims),
    OPTIONAL("gang", stw_shape, gang, GANG_NAMES, .since = 2),
    OPTIONAL("schedulerName", stw_shape, scheduler_name, STRINGS, .since = 2),
    OPTIONAL("preferredNodes", stw_shape, preferred_nodes, PREFERRED_NODES, .since = 2),
    OPTIONAL("preferredPods", stw_shape, preferred_pods, PREFERRED_PODS, .since = 2),
    OPTIONAL("softSpreads", stw_shape, soft_spreads, SPREADS, .since = 2),
    OPTIONAL("images", stw_shape, images, STRING_LISTS, .since = 2),
    OPTIONAL("scoredRequests", stw_shape, scored_requests, AMOUNTS, .since = 2),
    OPTIONAL("padding", stw_shape, padding, AMOUNTS, .since = 2),
    INTEGER("containers", stw_shape, containers, STW_UNRECORDED, STW_MOST_CONTAINERS, .since = 2,
            .fallback = STW_UNRECORDED),
};

static const stw_packed_column details[] = {
    OPTIONAL("replicaLabels", stw_pod_details, replica_labels, LABELS),
    OPTIONAL("claims", stw_pod_details, pvcs, PVC_USES),
    OPTIONAL("deviceClaims", stw_pod_details, device_claims, CLAIM_USES, .since = 2),
    OPTIONAL("localVolumes", stw_pod_details, local_volumes, STRING_LISTS, .since = 2),
    OPTIONAL("queue", stw_pod_details, kueue_queue, STRINGS, .since = 2),
    OPTIONAL("held", stw_pod_details, held, AMOUNTS),
    OPTIONAL("limits", stw_pod_details, limits, AMOUNTS, .since = 2),
    OPTIONAL("recipe", stw_pod_details, recipe, RECIPES, .since = 2),
    OPTIONAL("nominatedNode", stw_pod_details, nominated_node, STRINGS),
    OPTIONAL("priorityClass", stw_pod_details, priority_class, STRINGS),
    TIME("deleted", stw_pod_details, deleted),
    INTEGER("grace", stw_pod_details, grace, -(STW_LONGEST_SECONDS *STW_SECOND), (STW_LONGEST_SECONDS * STW_SECOND)),
    INTEGER("undisrupted", stw_pod_details, undisrupted, 0, STW_FOR_LIFE, .since = 2),
    INTEGER("scaleUpDelay", stw_pod_details, scale_up_delay, 0, STW_FOR_LIFE, .since = 2),
    FLAGS("flags", stw_pod_details, flags, STW_POD_UNREADY),
};

/* The table of node templates has these columns too, but for the key. */
static const stw_packed_column nodes[] = {
    KEY(stw_node),
    OPTIONAL("labels", stw_node, labels, LABELS),
    OPTIONAL("taints", stw_node, taints, TAINTS),
    OPTIONAL("allocatable", stw_node, allocatable, AMOUNTS),
    OPTIONAL("capacity", stw_node, capacity, AMOUNTS),
    OPTIONAL("images", stw_node, images, IMAGES, .since = 2),
    OPTIONAL("annotatedPool", stw_node, annotated_pool, STRINGS),
    OPTIONAL("providerID", stw_node, provider_id, STRINGS, .since = 2),
    TIME("created", stw_node, created),
    TIME("readinessChanged", stw_node, readiness_changed),
    TIME("newest", stw_node, newest),
    FLAGS("features", stw_node, features, STW_HOST_NETWORK_USER_NAMESPACES),
    FLAGS("flags", stw_node, flags, STW_NODE_DO_NOT_DISRUPT),
};

static const stw_packed_column pods[] = {
    KEY(stw_pod),
    REQUIRED("shape", stw_pod, shape, SHAPES),
    REQUIRED("details", stw_pod, details, DETAILS),
    OPTIONAL("node", stw_pod, node, STRINGS),
    OPTIONAL("pin", stw_pod, pin, STRINGS),
    TIME("created", stw_pod, created),
    TIME("started", stw_pod, started),
    TIME("newest", stw_pod, newest),
};

static const stw_packed_column namespaces[] = {
    KEY(stw_namespace),
    REQUIRED("labels", stw_namespace, labels, LABELS),
    OPTIONAL("appliedLabels", stw_namespace, applied_labels, LABELS, .since = 2),
};

static const stw_packed_column node_groups[] = {
    KEY(stw_node_group),
    OPTIONAL("nodeSelector", stw_node_group, node_selector, LABELS),
    OPTIONAL("template", stw_node_group, template_node, NODE_TEMPLATES),
    OPTIONAL("unregistered", stw_node_group, unregistered, INSTANCES),
    OPTIONAL("unknownFields", stw_node_group, unknown_fields, STRING_LISTS),
    TIME("mismatchSince", stw_node_group, mismatch_since),
    PRICE("price", stw_node_group, price),
    COUNT("minSize", stw_node_group, min_size),
    COUNT("maxSize", stw_node_group, max_size),
    INT32("priority", stw_node_group, priority),
    INTEGER("targetSize", stw_node_group, target_size, -1, INT32_MAX),
};

static const stw_packed_column pdbs[] = {
    KEY(stw_pdb),
    REQUIRED("namespace", stw_pdb, namespace_name, STRINGS),
    MAYBE_EMPTY("selector", stw_pdb, selector, SELECTORS),
    OPTIONAL("disruptedPods", stw_pdb, disrupted_pods, STRING_LISTS, .since = 2),
    SAID("minAvailable", stw_pdb, min_available, INT32_MAX, .since = 2, .fallback = STW_UNSAID),
    SAID("maxUnavailable", stw_pdb, max_unavailable, INT32_MAX, .since = 2, .fallback = STW_UNSAID),
    INT32("disruptionsAllowed", stw_pdb, disruptions_allowed),
    INT32("currentHealthy", stw_pdb, current_healthy),
    INT32("desiredHealthy", stw_pdb, desired_healthy),
    BOOLEAN("hasStatus", stw_pdb, has_status),
    BOOLEAN("alwaysEvictsUnhealthy", stw_pdb, always_evicts_unhealthy),
};

static const stw_packed_column priority_classes[] = {
    KEY(stw_priority_class),
    INT32("value", stw_priority_class, value),
    BOOLEAN("isDefault", stw_priority_class, is_default),
    BOOLEAN("neverPreempts", stw_priority_class, never_preempts),
};

static const stw_packed_column pvcs[] = {
    KEY(stw_pvc),
    REQUIRED("uid", stw_pvc, uid, STRINGS),
    OPTIONAL("ownerUID", stw_pvc, owner_uid, STRINGS),
    STORAGE_TERMS(stw_pvc),
    OPTIONAL("selector", stw_pvc, selector, SELECTORS),
    OPTIONAL("volume", stw_pvc, volume, STRINGS),
    OPTIONAL("selectedNode", stw_pvc, selected_node, STRINGS),
    FLAGS("flags", stw_pvc, flags, STW_PVC_TERMINATING),
};

static const stw_packed_column volumes[] = {
    KEY(stw_volume),
    OPTIONAL("labels", stw_volume, labels, LABELS),
    STORAGE_TERMS(stw_volume),
    MAYBE_EMPTY("nodeAffinity", stw_volume, node_affinity, NODE_SELECTORS),
    OPTIONAL("claim", stw_volume, claim, STRINGS),
    OPTIONAL("claimUID", stw_volume, claim_uid, STRINGS),
    OPTIONAL("csiDriver", stw_volume, csi_driver, STRINGS),
    OPTIONAL("handle", stw_volume, handle, STRINGS),
    OPTIONAL("disks", stw_volume, disks, DISKS),
    FLAGS("flags", stw_volume, flags, STW_VOLUME_TERMINATING),
};

static const stw_packed_column storage_classes[] = {
    KEY(stw_storage_class),
    OPTIONAL("provisioner", stw_storage_class, provisioner, STRINGS),
    OPTIONAL("allowedTopologies", stw_storage_class, allowed_topologies, NODE_SELECTORS),
    TIME("created", stw_storage_class, created),
    BOOLEAN("waitsForConsumer", stw_storage_class, waits_for_consumer),
    BOOLEAN("isDefault", stw_storage_class, is_default),
};

static const stw_packed_column csi_nodes[] = {
    KEY(stw_csi_node),
    OPTIONAL("limits", stw_csi_node, limits, ATTACH_LIMITS),
};

static const stw_packed_column csi_drivers[] = {
    KEY(stw_csi_driver),
    BOOLEAN("tracksCapacity", stw_csi_driver, tracks_capacity),
};

static const stw_packed_column storage_capacities[] = {
    KEY(stw_storage_capacity),
    OPTIONAL("storageClass", stw_storage_capacity, storage_class, STRINGS),
    MAYBE_EMPTY("topology", stw_storage_capacity, topology, SELECTORS),
    INTEGER("largest", stw_storage_capacity, largest, 0, STW_GREATEST_AMOUNT),
    INTEGER("total", stw_storage_capacity, total, -1, STW_GREATEST_AMOUNT, .since = 2, .fallback = -1),
};

static const stw_packed_column volume_attachments[] = {
    KEY(stw_volume_attachment),
    REQUIRED("attacher", stw_volume_attachment, attacher, STRINGS),
    REQUIRED("node", stw_volume_attachment, node, STRINGS),
    OPTIONAL("volume", stw_volume_attachment, volume, STRINGS),
};

static const stw_packed_column services[] = {
    KEY(stw_service),
    REQUIRED("namespace", stw_service, namespace_name, STRINGS),
    OPTIONAL("selector", stw_service, selector, SELECTORS),
};

static const stw_packed_column scheduler_configurations[] = {
    KEY(stw_scheduler_configuration),
    REQUIRED("profiles", stw_scheduler_configuration, profiles, PROFILES),
    OPTIONAL("unmodelled", stw_scheduler_configuration, unmodelled, STRING_LISTS),
};

static const stw_packed_column workloads[] = {
    KEY(stw_workload),
    REQUIRED("namespace", stw_workload, namespace_name, STRINGS),
    REQUIRED("uid", stw_workload, uid, STRINGS),
    OPTIONAL("owner", stw_workload, owner, OWNERS),
    REQUIRED("shape", stw_workload, shape, SHAPES),
    REQUIRED("details", stw_workload, details, DETAILS),
    OPTIONAL("node", stw_workload, node, STRINGS),
    OPTIONAL("pin", stw_workload, pin, STRINGS),
    OPTIONAL("claimTemplates", stw_workload, pvc_templates, PVC_TEMPLATES),
    MAYBE_EMPTY("selector", stw_workload, selector, SELECTORS, .since = 2),
    OPTIONAL("conduct", stw_workload, conduct, CONDUCTS, .since = 2),
    OPTIONAL("autoscaler", stw_workload, autoscaler, AUTOSCALER_COMMANDS, .since = 2),
    COUNT("replicas", stw_workload, replicas),
    COUNT("firstOrdinal", stw_workload, first_ordinal),
};

static const stw_schema value_tables[STW_VALUE_TABLE_COUNT] = {
    [STW_TABLE_STRINGS] = {.name = "strings"},
    [STW_TABLE_STRING_LISTS] = {LISTS("stringLists", listed_string, string_lists)},
    [STW_TABLE_LABELS] = {LISTS("labels", stw_label, labels), .is_sorted = true},
    [STW_TABLE_AMOUNTS] = {LISTS("amounts", stw_amount, amounts), .is_sorted = true},
    [STW_TABLE_SELECTORS] = {LISTS("selectors", stw_requirement, selectors)},
    [STW_TABLE_NODE_SELECTORS] = {LISTS("nodeSelectors", stw_node_term, node_selectors)},
    [STW_TABLE_TAINTS] = {LISTS("taints", stw_taint, taints)},
    [STW_TABLE_TOLERATIONS] = {LISTS("tolerations", stw_toleration, tolerations)},
    [STW_TABLE_PORTS] = {LISTS("ports", stw_host_port, ports)},
    [STW_TABLE_DISKS] = {LISTS("disks", stw_disk, disks)},
    [STW_TABLE_SPREADS] = {LISTS("spreads", stw_spread, spreads)},
    [STW_TABLE_AFFINITIES] = {LISTS("affinities", stw_affinity_term, affinities)},
    [STW_TABLE_PVC_USES] = {LISTS("claimUses", stw_pvc_use, pvc_uses)},
    [STW_TABLE_ATTACH_LIMITS] = {LISTS("attachLimits", stw_attach_limit, attach_limits)},
    [STW_TABLE_PVC_TEMPLATES] = {LISTS("claimTemplates", stw_pvc_template, pvc_templates)},
    [STW_TABLE_INSTANCES] = {LISTS("instances", stw_instance, instances)},
    [STW_TABLE_PREFERRED_NODES] = {LISTS("preferredNodes", stw_preferred_nodes, preferred_nodes)},
    [STW_TABLE_PREFERRED_PODS] = {LISTS("preferredPods", stw_preferred_pods, preferred_pods)},
    [STW_TABLE_IMAGES] = {LISTS("images", stw_image, images), .is_sorted = true},
    [STW_TABLE_WEIGHTED_RESOURCES] = {LISTS("weightedResources", stw_weighted_resource, weighted_resources)},
    [STW_TABLE_RATIO_SHAPES] = {LISTS("ratioShapes", stw_ratio_point, ratio_shapes), .fault_of = stw_ratio_fault},
    [STW_TABLE_PROFILES] = {LISTS("profiles", stw_profile, profiles), .fault_of = stw_profiles_fault},
    [STW_TABLE_OWNERS] = {"owners", sizeof(stw_owner), COLUMNS(owners)},
    [STW_TABLE_SHAPES] = {"shapes", sizeof(stw_shape), COLUMNS(shapes), .fault_of = stw_shape_fault},
    [STW_TABLE_DETAILS] = {"details", sizeof(stw_pod_details), COLUMNS(details)},
    [STW_TABLE_NODE_TEMPLATES] = {"nodeTemplates", sizeof(stw_node), .columns = nodes + 1,
                                  .column_count = STW_COUNT_OF(nodes) - 1},
};

static const stw_schema object_tables[STW_FIRST_WORKLOAD + 1] = {
    [STW_NODES] = {COLUMNS(nodes)},
    [STW_PODS] = {COLUMNS(pods), .fault_of = stw_pod_fault},
    [STW_NAMESPACES] = {COLUMNS(namespaces)},
    [STW_NODE_GROUPS] = {COLUMNS(node_groups)},
    [STW_PDBS] = {COLUMNS(pdbs)},
    [STW_PRIORITY_CLASSES] = {COLUMNS(priority_classes)},
    [STW_PVCS] = {COLUMNS(pvcs)},
    [STW_VOLUMES] = {COLUMNS(volumes)},
    [STW_STORAGE_CLASSES] = {COLUMNS(storage_classes)},
    [STW_CSI_NODES] = {COLUMNS(csi_nodes)},
    [STW_CSI_DRIVERS] = {COLUMNS(csi_drivers)},
    [STW_STORAGE_CAPACITIES] = {COLUMNS(storage_capacities)},
    [STW_VOLUME_ATTACHMENTS] = {COLUMNS(volume_attachments)},
    [STW_SERVICES] = {COLUMNS(services), .fault_of = stw_service_fault},
    [STW_SCHEDULER_CONFIGURATIONS] = {COLUMNS(scheduler_configurations), .fault_of = stw_configuration_fault},
    [STW_POD_TEMPLATES] = {COLUMNS(workloads), .fault_of = stw_workload_fault},
    [STW_FIRST_WORKLOAD] = {COLUMNS(workloads), .fault_of = stw_workload_fault},
};

const stw_packed_format stw_newest_format = {STW_PACKED_VERSION, stw_schema_of};

static const stw_schema *in_other_files(size_t table)
{
    if (stw_release_tables[table].columns)
        return &stw_release_tables[table];
    return stw_device_tables[table].columns ? &stw_device_tables[table] : &stw_autoscaler_tables[table];
}

stw_schema stw_schema_of(size_t table)
{
    const stw_schema *other = in_other_files(table);

    if (table < STW_VALUE_TABLE_COUNT)
        return other->columns ? *other : value_tables[table];

    stw_kind kind = (stw_kind)(table - STW_VALUE_TABLE_COUNT);
    stw_schema schema = other->columns ? *other : object_tables[STW_MIN(kind, STW_FIRST_WORKLOAD)];

    schema.name = stw_distinct_kind_name(kind);
    schema.row_size = stw_row_size(kind);
    return schema;
}
