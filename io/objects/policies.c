/* The small kinds that say how pods are treated. */
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

void stw_decode_namespace(stw_decoder *decoder, const stw_object *object, stw_namespace *row)
{
    stw_label_set written = stw_collect_labels(decoder, stw_field(&object->metadata, "labels"));
    stw_label name = {stw_intern_text(decoder->interner, "kubernetes.io/metadata.name"), object->key};
    STW_LIST(stw_label) labels = {0};

    STW_EACH (label, written)
        if (label->key != name.key)
            STW_SCRATCH_PUSH(decoder, labels, *label);
    STW_SCRATCH_PUSH(decoder, labels, name);
    STW_SORT(labels, stw_by_name);
    row->labels = STW_INTERN_LIST(decoder->interner, labels.items, labels.count);
}

void stw_decode_pdb(stw_decoder *decoder, const stw_object *object, stw_pdb *budget)
{
    budget->namespace_name = object->namespace_name;
    budget->selector = stw_decode_selector(decoder, stw_field(&object->spec, "selector"));
    budget->disruptions_allowed = stw_int32_of(stw_field(&object->status, "disruptionsAllowed"));
    budget->current_healthy = stw_int32_of(stw_field(&object->status, "currentHealthy"));
    budget->desired_healthy = stw_int32_of(stw_field(&object->status, "desiredHealthy"));
    budget->has_status = stw_has_keys(object->status.map);
    budget->always_evicts_unhealthy = stw_equals(stw_field(&object->spec, "unhealthyPodEvictionPolicy"), "AlwaysAllow");
}

void stw_decode_priority_class(const stw_object *object, stw_priority_class *row)
{
    row->value = stw_int32_of(stw_field(&object->whole, "value"));
    row->is_default = stw_boolean_of(stw_field(&object->whole, "globalDefault"));
    row->never_preempts = stw_equals(stw_field(&object->whole, "preemptionPolicy"), "Never");
}
