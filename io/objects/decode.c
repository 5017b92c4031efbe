#include "io/objects/decode.h"

#include "io/objects/kinds.h"

enum {
    LONGEST_NAME = 4096
};

static const struct {
    const char *api_group;
    bool namespaced;
} kinds[STW_KIND_COUNT] = {
    [STW_NODES] = {"", false},
    [STW_PODS] = {"", true},
    [STW_NAMESPACES] = {"", false},
    [STW_NODE_GROUPS] = {"stowage", false},
    [STW_PDBS] = {"policy", true},
    [STW_PRIORITY_CLASSES] = {"scheduling.k8s.io", false},
    [STW_PVCS] = {"", true},
    [STW_VOLUMES] = {"", false},
    [STW_STORAGE_CLASSES] = {"storage.k8s.io", false},
    [STW_CSI_NODES] = {"storage.k8s.io", false},
    [STW_CSI_DRIVERS] = {"storage.k8s.io", false},
    [STW_STORAGE_CAPACITIES] = {"storage.k8s.io", true},
    [STW_VOLUME_ATTACHMENTS] = {"storage.k8s.io", false},
    [STW_DEPLOYMENTS] = {"apps", true},
    [STW_REPLICA_SETS] = {"apps", true},
    [STW_REPLICATION_CONTROLLERS] = {"", true},
    [STW_STATEFUL_SETS] = {"apps", true},
    [STW_DAEMON_SETS] = {"apps", true},
    [STW_JOBS] = {"batch", true},
    [STW_CRON_JOBS] = {"batch", true},
};

stw_kind stw_kind_in_api(stw_text api_version, stw_text name)
{
    stw_kind kind = stw_kind_named(name.bytes, name.size);
    stw_text group = stw_api_group_of(api_version);

    /* With no group named, or the one that workloads once had, no other kind can be meant. */
    if (kind == STW_KIND_COUNT || !group.size || stw_text_is(group, "extensions"))
        return kind;
    return stw_text_is(group, kinds[kind].api_group) ? kind : STW_KIND_COUNT;
}

bool stw_is_namespaced(stw_kind kind)
{
    return kinds[kind].namespaced;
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

    stw_text name = name_text(stw_field(&object->metadata, "name"));

    if (!name.size) /* a manifest may leave the rest of its name to the API server */
        name = name_text(stw_field(&object->metadata, "generateName"));
    if (!name.size)
        stw_reject(object->whole.map, "\"metadata.name\" is missing");
    if (!kinds[kind].namespaced)
        return stw_intern(decoder->interner, name.bytes, name.size);

    stw_text namespace_name = name_text(stw_field(&object->metadata, "namespace"));

    if (!namespace_name.size)
        namespace_name = stw_literal("default");
    object->namespace_name = stw_intern(decoder->interner, namespace_name.bytes, namespace_name.size);
    return stw_join(decoder, namespace_name, '/', name);
}

void stw_decode_row(stw_decoder *decoder, stw_kind kind, stw_object *object, stw_row *row)
{
    void *fields = memset(row, 0, stw_row_size(kind));

    row->key = object->key = stw_decode_key(decoder, kind, object);
    switch (kind) {
    case STW_NODES:
        stw_decode_node(decoder, object, fields);
        break;
    case STW_PODS:
        stw_decode_pod(decoder, object, fields);
        break;
    case STW_NAMESPACES:
        stw_decode_namespace(decoder, object, fields);
        break;
    case STW_NODE_GROUPS:
        stw_decode_node_group(decoder, object, fields);
        break;
    case STW_PDBS:
        stw_decode_pdb(decoder, object, fields);
        break;
    case STW_PRIORITY_CLASSES:
        stw_decode_priority_class(object, fields);
        break;
    case STW_PVCS:
        stw_decode_pvc(decoder, object, fields);
        break;
    case STW_VOLUMES:
        stw_decode_volume(decoder, object, fields);
        break;
    case STW_STORAGE_CLASSES:
        stw_decode_storage_class(decoder, object, fields);
        break;
    case STW_CSI_NODES:
        stw_decode_csi_node(decoder, object, fields);
        break;
    case STW_CSI_DRIVERS:
        stw_decode_csi_driver(object, fields);
        break;
    case STW_STORAGE_CAPACITIES:
        stw_decode_storage_capacity(decoder, object, fields);
        break;
    case STW_VOLUME_ATTACHMENTS:
        stw_decode_volume_attachment(decoder, object, fields);
        break;
    default:
        stw_decode_workload(decoder, object, kind, fields);
    }
}
