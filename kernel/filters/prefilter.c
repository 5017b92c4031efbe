/* The refusals that count all nodes, in kube-scheduler's order. Each returns its message, or null. */
#include "kernel/filters/filter.h"

static const char *claim_name(const stw_class *class, const stw_pvc_use *use)
{
    return stw_short_name(use->claim, class->shape->namespace_name);
}

static const stw_pvc_record *record_of(const stw_class *class, const stw_pvc_use *use)
{
    return class->constraints->pvcs.items[use - class->details->pvcs];
}

/* No scheduler sees such a pod: only a what-if makes one. */
static const char *refused_by_admission(stw_builder *builder, const stw_class *class)
{
    const stw_recipe *recipe = class->details->recipe;

    return recipe && recipe->refusal ? stw_format(builder->arena, "the pod is refused: %s", recipe->refusal) : NULL;
}

static const char *conflicting_names(stw_builder *builder, const stw_class *class)
{
    (void)builder;
    return stw_is_pinned_to_nothing(class) ? "pod affinity terms conflict" : NULL;
}

static const char *missing_claim(stw_builder *builder, const stw_class *class)
{
    STW_EACH_OF (use, class->details->pvcs)
        if (!use->owner_uid && !record_of(class, use))
            return stw_format(builder->arena, "persistentvolumeclaim \"%s\" not found", claim_name(class, use));
    return NULL;
}

static const char *fault_of_claim(stw_builder *builder, const stw_class *class, const stw_pvc_use *use)
{
    const stw_pvc *claim = record_of(class, use) ? record_of(class, use)->claim : NULL;
    const char *name = claim_name(class, use);

    if (!claim)
        return stw_format(builder->arena,
                          "waiting for ephemeral volume controller to create the persistentvolumeclaim \"%s\"", name);
    if (claim->flags & STW_PVC_LOST)
        return stw_format(builder->arena, "persistentvolumeclaim \"%s\" bound to non-existent persistentvolume \"%s\"",
                          name, claim->volume ? claim->volume : "");
    if (claim->flags & STW_PVC_TERMINATING)
        return stw_format(builder->arena, "persistentvolumeclaim \"%s\" is being deleted", name);
    if (use->owner_uid && use->owner_uid != claim->owner_uid)
        return stw_format(builder->arena, "PVC %s was not created for pod %s (pod is not owner)", claim->key,
                          class->first_pod);
    return NULL;
}

static const char *unusable_claim(stw_builder *builder, const stw_class *class)
{
    STW_EACH_OF (use, class->details->pvcs) {
        const char *fault = fault_of_claim(builder, class, use);

        if (fault)
            return fault;
    }
    STW_EACH_OF (use, class->details->pvcs)
        if (!record_of(class, use)->is_bound && !record_of(class, use)->is_waiting)
            return "pod has unbound immediate PersistentVolumeClaims";
    return NULL;
}

static const char *missing_volume(stw_builder *builder, const stw_class *class)
{
    STW_EACH_OF (use, class->details->pvcs) {
        const stw_pvc_record *record = record_of(class, use);

        if (!use->owner_uid && record->is_bound && !record->volume)
            return stw_format(builder->arena, "persistentvolume \"%s\" not found", record->claim->volume);
    }
    return NULL;
}

void stw_prefilter(stw_builder *builder, stw_class *class)
{
    static const struct {
        const char *plugin;
        const char *(*check)(stw_builder *builder, const stw_class *class);
    } checks[] = {
        {"Admission", refused_by_admission},   {"NodeAffinity", conflicting_names},
        {"VolumeRestrictions", missing_claim}, {"VolumeBinding", unusable_claim},
        {"VolumeZone", missing_volume},        {"DynamicResources", stw_why_claims_fail},
    };

    for (size_t index = 0; index < STW_COUNT_OF(checks); index++) {
        const char *message = checks[index].check(builder, class);

        if (message) {
            stw_constraints_of(builder, class)->prefilter_refusal = message;
            stw_constraints_of(builder, class)->prefilter_plugin = checks[index].plugin;
            class->reach = builder->index.sets.none;
            return;
        }
    }
}
