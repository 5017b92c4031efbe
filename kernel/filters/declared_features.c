/* A node must declare the kubelet features that a pod needs. */
#include "kernel/filters/filter.h"

static const stw_node_set *admit(stw_builder *builder, const stw_class *class)
{
    uint32_t needed = class->shape->features;
    stw_map_value *known = STW_MEMO(builder, &stw_declared_features, needed);

    if (!known->constant) {
        for (stw_model_id model = 0; model < builder->index.model_count; model++)
            if ((builder->index.models[model]->features & needed) == needed)
                stw_draft_add(&builder->index.sets, model);
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

static uintptr_t key(stw_builder *builder, const stw_class *class)
{
    (void)builder;
    return class->shape->features;
}

const stw_filter stw_declared_features = {"NodeDeclaredFeatures", .key = key, .admit = admit,
                                          .refusal = STW_MISSING_FEATURE};
