#include "io/objects/decode.h"

#include "io/objects/kinds.h"
#include "io/objects/misspellings.h"

enum {
    LONGEST_NAME = 4096
};

typedef enum {
    CLUSTER_WIDE,
    NAMESPACED
} scope;

static const struct {
    const char *api_group;
    scope scope;
    stw_kind_decoder *decode;
} kinds[STW_KIND_COUNT] = {
    [STW_NODES] = {"", CLUSTER_WIDE, stw_decode_node},
    [STW_PODS] = {"", NAMESPACED, stw_decode_pod},
    [STW_NAMESPACES] = {"", CLUSTER_WIDE, stw_decode_namespace},
    [STW_NODE_GROUPS] = {"stowage", CLUSTER_WIDE, stw_decode_node_group},
    [STW_PDBS] = {"policy", NAMESPACED, stw_decode_pdb},
    [STW_PRIORITY_CLASSES] = {"scheduling.k8s.io", CLUSTER_WIDE, stw_decode_priority_class},
    [STW_PVCS] = {"", NAMESPACED, stw_decode_pvc},
    [STW_VOLUMES] = {"", CLUSTER_WIDE, stw_decode_volume},
    [STW_STORAGE_CLASSES] = {"storage.k8s.io", CLUSTER_WIDE, stw_decode_storage_class},
    [STW_CSI_NODES] = {"storage.k8s.io", CLUSTER_WIDE, stw_decode_csi_node},
    [STW_CSI_DRIVERS] = {"storage.k8s.io", CLUSTER_WIDE, stw_decode_csi_driver},
    [STW_STORAGE_CAPACITIES] = {"storage.k8s.io", NAMESPACED, stw_decode_storage_capacity},
    [STW_VOLUME_ATTACHMENTS] = {"storage.k8s.io", CLUSTER_WIDE, stw_decode_volume_attachment},
    [STW_SERVICES] = {"", NAMESPACED, stw_decode_service},
    [STW_SCHEDULER_CONFIGURATIONS] = {"kubescheduler.config.k8s.io", CLUSTER_WIDE, stw_decode_scheduler_configuration},
    [STW_LIMIT_RANGES] = {"", NAMESPACED, stw_decode_limit_range},
    [STW_QUOTAS] = {"", NAMESPACED, stw_decode_quota},
    [STW_RUNTIME_CLASSES] = {"node.k8s.io", CLUSTER_WIDE, stw_decode_runtime_class},
    [STW_POD_SCALERS] = {"autoscaling", NAMESPACED, stw_decode_pod_scaler},
    [STW_VERTICAL_SCALERS] = {"autoscaling.k8s.io", NAMESPACED, stw_decode_vertical_scaler},
    [STW_NODE_POOLS] = {"karpenter.sh", CLUSTER_WIDE, stw_decode_node_pool},
    [STW_NODE_CLAIMS] = {"karpenter.sh", CLUSTER_WIDE, stw_decode_node_claim},
    [STW_INSTANCE_TYPES] = {"stowage", CLUSTER_WIDE, stw_decode_instance_type},
    [STW_CONFIG_MAPS] = {"", NAMESPACED, stw_decode_config_map},
    [STW_MACHINE_DEPLOYMENTS] = {"cluster.x-k8s.io", NAMESPACED, stw_decode_machine_set},
    [STW_MACHINE_SETS] = {"machine.openshift.io", NAMESPACED, stw_decode_machine_set},
    [STW_RESOURCE_SLICES] = {"resource.k8s.io", CLUSTER_WIDE, stw_decode_resource_slice},
    [STW_DEVICE_CLASSES] = {"resource.k8s.io", CLUSTER_WIDE, stw_decode_device_class},
    [STW_DEVICE_TAINT_RULES] = {"resource.k8s.io", CLUSTER_WIDE, stw_decode_device_taint_rule},
    [STW_RESOURCE_CLAIMS] = {"resource.k8s.io", NAMESPACED, stw_decode_resource_claim},
    [STW_CLAIM_TEMPLATES] = {"resource.k8s.io", NAMESPACED, stw_decode_claim_template},
    [STW_VOLCANO_GROUPS] = {"scheduling.volcano.sh", NAMESPACED, stw_decode_volcano_group},
    [STW_COSCHEDULING_GROUPS] = {"scheduling.x-k8s.io", NAMESPACED, stw_decode_coscheduling_group},
    [STW_KUBERNETES_GROUPS] = {"scheduling.k8s.io", NAMESPACED, stw_decode_kubernetes_group},
    [STW_PROVISIONING_REQUESTS] = {"autoscaling.x-k8s.io", NAMESPACED, stw_decode_provisioning_request},
    [STW_POD_TEMPLATES] = {"", NAMESPACED, stw_decode_workload},
    [STW_DEPLOYMENTS] = {"apps", NAMESPACED, stw_decode_workload},
    [STW_REPLICA_SETS] = {"apps", NAMESPACED, stw_decode_workload},
    [STW_REPLICATION_CONTROLLERS] = {"", NAMESPACED, stw_decode_workload},
    [STW_STATEFUL_SETS] = {"apps", NAMESPACED, stw_decode_workload},
    [STW_DAEMON_SETS] = {"apps", NAMESPACED, stw_decode_workload},
    [STW_JOBS] = {"batch", NAMESPACED, stw_decode_workload},
    [STW_CRON_JOBS] = {"batch", NAMESPACED, stw_decode_workload},
    [STW_CUSTOM_WORKLOADS] = {"", NAMESPACED, stw_decode_custom_workload},
};

static stw_kind pod_group_kind_in(stw_text group)
{
    if (stw_text_is(group, "scheduling.sigs.k8s.io")) /* scheduler-plugins' earlier name */
        return STW_COSCHEDULING_GROUPS;
    for (stw_kind kind = STW_VOLCANO_GROUPS; kind <= STW_KUBERNETES_GROUPS; kind++)
        if (stw_text_is(group, kinds[kind].api_group))
            return kind;
    return STW_KIND_COUNT;
}

bool stw_is_ambiguous(stw_text api_version, stw_text name)
{
    return stw_text_is(name, "PodGroup") && !stw_api_group_of(api_version).size;
}

stw_kind stw_kind_in_api(stw_text api_version, stw_text name)
{
    stw_kind kind = stw_kind_named(name.bytes, name.size);
    stw_text group = stw_api_group_of(api_version);

    if (kind == STW_CUSTOM_WORKLOADS)
        return STW_KIND_COUNT;
    if (stw_text_is(name, "PodGroup"))
        return pod_group_kind_in(group);
    /* The alpha claims had other fields, and would seem to ask for nothing. */
    if (kind != STW_DEVICE_TAINT_RULES && stw_text_starts(api_version, "resource.k8s.io/v1alpha"))
        return STW_KIND_COUNT;
    /* With no group named, or the one that workloads once had, no other kind can be meant. */
    if (kind == STW_KIND_COUNT || !group.size || stw_text_is(group, "extensions"))
        return kind;
    return stw_text_is(group, kinds[kind].api_group) ? kind : STW_KIND_COUNT;
}

bool stw_is_namespaced(stw_kind kind)
{
    return kinds[kind].scope == NAMESPACED;
}

static stw_text name_text(stw_value name)
{
    stw_text text = stw_clean_text_of(name);

    if (text.size > LONGEST_NAME)
        stw_reject(name, "it is longer than the limit of %d bytes", LONGEST_NAME);
    return text;
}

stw_str stw_decode_key(stw_decoder *decoder, stw_kind kind, stw_object *object)
{
    decoder->scratch_used = 0;
    stw_open_parts(object);
    if (kind == STW_SCHEDULER_CONFIGURATIONS)
        return stw_intern_text(decoder->interner, STW_SCHEDULER_KEY);

    stw_text name = name_text(stw_field(&object->metadata, "name"));

    if (!name.size) /* a manifest may leave the rest of its name to the API server */
        name = name_text(stw_field(&object->metadata, "generateName"));
    if (!name.size)
        stw_reject(object->whole.map, "\"metadata.name\" is missing");
    if (!stw_is_namespaced(kind))
        return stw_intern(decoder->interner, name.bytes, name.size);

    stw_text namespace_name = name_text(stw_field(&object->metadata, "namespace"));

    if (!namespace_name.size)
        namespace_name = stw_literal(decoder->manifests_namespace ? decoder->manifests_namespace : "default");
    object->namespace_name = stw_intern(decoder->interner, namespace_name.bytes, namespace_name.size);
    if (kind == STW_CUSTOM_WORKLOADS)
        name = stw_interned_text(stw_join(decoder, name, ' ', name_text(stw_field(&object->whole, "kind"))));
    return stw_join(decoder, namespace_name, '/', name);
}

void stw_decode_row(stw_decoder *decoder, stw_kind kind, stw_object *object, stw_row *row)
{
    memset(row, 0, stw_row_size(kind));
    row->key = object->key = stw_decode_key(decoder, kind, object);
    object->kind = kind;
    if (decoder->manifests_namespace)
        stw_refuse_misspellings(decoder->arena, object);
    kinds[kind].decode(decoder, object, row);
}
