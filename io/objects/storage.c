/* Claims, volumes and the kinds that provision and attach them. */
#include "io/objects/amounts.h"
#include "io/objects/disks.h"
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

static int64_t asked_size(stw_value value)
{
    stw_thousandths size = stw_whole_units(stw_quantity_of(value));

    if (size > STW_GREATEST_AMOUNT)
        stw_reject(value, "the size is too large: the limit is 2^62");
    return (int64_t)size;
}

/* Drivers report "no end" as 2^63 - 1, which holds any claim just as the greatest amount does. */
static int64_t offered_size(stw_value value)
{
    stw_thousandths size = stw_whole_units(stw_quantity_of(value));

    return size > STW_GREATEST_AMOUNT ? STW_GREATEST_AMOUNT : (int64_t)size;
}

static uint64_t access_mode_of(stw_value mode)
{
    if (stw_equals(mode, "ReadWriteOnce"))
        return STW_READ_WRITE_ONCE;
    if (stw_equals(mode, "ReadOnlyMany"))
        return STW_READ_ONLY_MANY;
    if (stw_equals(mode, "ReadWriteMany"))
        return STW_READ_WRITE_MANY;
    return stw_equals(mode, "ReadWriteOncePod") ? STW_READ_WRITE_ONCE_POD : STW_OTHER_ACCESS;
}

static stw_storage_terms terms_of(stw_decoder *decoder, const stw_object *object, int64_t size)
{
    stw_value annotated =
        stw_get(stw_field(&object->metadata, "annotations"), "volume.beta.kubernetes.io/storage-class");
    stw_storage_terms terms = {.size = size};

    terms.storage_class = stw_string_of(
        decoder->interner, stw_present(annotated) ? annotated : stw_field(&object->spec, "storageClassName"));
    terms.volume_mode = stw_string_or(decoder, stw_field(&object->spec, "volumeMode"), "Filesystem");
    terms.attributes_class = stw_string_or(decoder, stw_field(&object->spec, "volumeAttributesClassName"), NULL);
    STW_EACH_ITEM (mode, stw_field(&object->spec, "accessModes"))
        terms.access_modes |= access_mode_of(mode);
    return terms;
}

stw_pvc_template stw_decode_pvc_template(stw_decoder *decoder, stw_value claim)
{
    stw_object object;

    stw_open_object(&object, claim);

    stw_value size = stw_get(stw_get(stw_field(&object.spec, "resources"), "requests"), "storage");
    const stw_requirement *selector = stw_decode_selector(decoder, stw_field(&object.spec, "selector"));

    return (stw_pvc_template){.terms = terms_of(decoder, &object, asked_size(size)),
                              .selector = STW_LENGTH(selector) ? selector : NULL};
}

void stw_decode_pvc(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pvc *claim = row;
    stw_value annotations = stw_field(&object->metadata, "annotations");
    stw_pvc_template asked = stw_decode_pvc_template(decoder, object->whole.map);
    const stw_owner *owner = stw_decode_controller(decoder, object);

    claim->uid = stw_string_or(decoder, stw_field(&object->metadata, "uid"), "");
    claim->owner_uid = owner ? owner->uid : NULL;
    claim->terms = asked.terms;
    claim->selector = asked.selector;
    claim->volume = stw_string_or(decoder, stw_field(&object->spec, "volumeName"), NULL);
    claim->selected_node = stw_string_of(decoder->interner, stw_get(annotations, "volume.kubernetes.io/selected-node"));
    if (stw_present(stw_get(annotations, "pv.kubernetes.io/bind-completed")))
        claim->flags |= STW_PVC_BIND_COMPLETED;
    claim->flags |= stw_flag_if(stw_equals(stw_field(&object->status, "phase"), "Lost"), STW_PVC_LOST);
    claim->flags |= stw_flag_if(stw_is_being_deleted(object), STW_PVC_TERMINATING);
}

void stw_decode_volume(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_volume *volume = row;
    stw_value spec = object->spec.map, reference = stw_get(spec, "claimRef"), csi = stw_get(spec, "csi");
    stw_text phase = stw_text_of(stw_field(&object->status, "phase"));
    stw_disk_list disks = {0};

    volume->labels = stw_decode_labels(decoder, stw_field(&object->metadata, "labels"));
    volume->terms = terms_of(decoder, object, offered_size(stw_get(stw_get(spec, "capacity"), "storage")));
    volume->node_affinity = stw_decode_node_selector(decoder, stw_get(stw_get(spec, "nodeAffinity"), "required"));
    if (stw_has_keys(reference)) {
        stw_text namespace_name = stw_clean_text_of(stw_get(reference, "namespace"));

        volume->claim = stw_join(decoder, namespace_name, '/', stw_clean_text_of(stw_get(reference, "name")));
        volume->claim_uid = stw_string_or(decoder, stw_get(reference, "uid"), NULL);
    }
    if (stw_has_keys(csi)) {
        volume->csi_driver = stw_string_of(decoder->interner, stw_need(csi, "driver"));
        volume->handle = stw_string_of(decoder->interner, stw_need(csi, "volumeHandle"));
    }
    stw_collect_disks(decoder, &disks, &object->spec);
    volume->disks = STW_INTERN_LIST(decoder->interner, disks.items, disks.count);
    volume->flags |= stw_flag_if(!phase.size || stw_text_is(phase, "Available"), STW_VOLUME_AVAILABLE);
    volume->flags |= stw_flag_if(stw_is_being_deleted(object), STW_VOLUME_TERMINATING);
}

void stw_decode_storage_class(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_storage_class *class = row;
    stw_value annotations = stw_field(&object->metadata, "annotations");
    stw_value topologies = stw_field(&object->whole, "allowedTopologies");
    stw_node_term *terms = STW_SCRATCH(decoder, stw_node_term, stw_count_items(topologies));
    size_t count = 0;

    STW_EACH_ITEM (term, topologies)
        terms[count++] = (stw_node_term){stw_decode_expressions(decoder, stw_get(term, "matchLabelExpressions")), NULL};
    class->allowed_topologies = STW_INTERN_LIST(decoder->interner, terms, count);
    class->provisioner = stw_string_or(decoder, stw_field(&object->whole, "provisioner"), NULL);
    class->created = stw_time_of(stw_field(&object->metadata, "creationTimestamp"));
    class->waits_for_consumer =
        stw_is_chosen(stw_field(&object->whole, "volumeBindingMode"), "WaitForFirstConsumer", "Immediate");
    class->is_default =
        stw_annotation_is(stw_get(annotations, "storageclass.kubernetes.io/is-default-class"), "true") ||
        stw_annotation_is(stw_get(annotations, "storageclass.beta.kubernetes.io/is-default-class"), "true");
}

void stw_decode_csi_node(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_csi_node *csi_node = row;
    STW_LIST(stw_attach_limit) limits = {0};

    STW_EACH_ITEM (driver, stw_field(&object->spec, "drivers")) {
        stw_attach_limit limit = {.count = stw_count_of(stw_get(stw_get(driver, "allocatable"), "count"), -1)};

        if (limit.count >= 0) {
            limit.driver = stw_string_of(decoder->interner, stw_need(driver, "name"));
            STW_SCRATCH_PUSH(decoder, limits, limit);
        }
    }
    csi_node->limits = STW_INTERN_LIST(decoder->interner, limits.items, limits.count);
}

void stw_decode_csi_driver(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_csi_driver *driver = row;

    (void)decoder;
    driver->tracks_capacity = stw_boolean_of(stw_field(&object->spec, "storageCapacity"));
}

void stw_decode_storage_capacity(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_storage_capacity *capacity = row;
    stw_value largest = stw_field(&object->whole, "maximumVolumeSize");
    stw_value total = stw_field(&object->whole, "capacity");

    capacity->storage_class = stw_string_of(decoder->interner, stw_field(&object->whole, "storageClassName"));
    capacity->topology = stw_decode_selector(decoder, stw_field(&object->whole, "nodeTopology"));
    capacity->largest = offered_size(stw_present(largest) ? largest : total);
    capacity->total = stw_present(total) ? offered_size(total) : STW_GREATEST_AMOUNT;
}

void stw_decode_volume_attachment(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_volume_attachment *attachment = row;

    attachment->attacher = stw_string_or(decoder, stw_field(&object->spec, "attacher"), "");
    attachment->node = stw_string_or(decoder, stw_field(&object->spec, "nodeName"), "");
    attachment->volume =
        stw_string_of(decoder->interner, stw_get(stw_field(&object->spec, "source"), "persistentVolumeName"));
}
