/* NoSchedule and NoExecute taints. Each distinct list of taints is judged once for each list of tolerations. */
#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

static const stw_node_set *untainted(stw_builder *builder, const stw_topology *taints)
{
    stw_map_value *known = STW_MEMO(builder, taints, 0);

    if (!known->constant) {
        for (stw_model_id model = 0; model < builder->index.model_count; model++)
            if (taints->domains[model] == STW_NONE)
                stw_draft_add(&builder->index.sets, model);
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

static const stw_node_set *admit(stw_builder *builder, const stw_class *class)
{
    const stw_topology *taints = stw_taints_topology(&builder->index);
    const stw_node_set *open_to_all = untainted(builder, taints);
    stw_map_value *known = STW_MEMO(builder, &stw_taint_toleration, class->shape->tolerations);

    if (!known->constant) {
        stw_draft_add_set(&builder->index.sets, open_to_all);
        for (uint32_t domain = 0; domain < taints->domain_count; domain++)
            if (stw_tolerates_all(class->shape->tolerations, taints->values[domain]))
                stw_draft_add_domain(&builder->index, taints, domain);
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

static uintptr_t key(stw_builder *builder, const stw_class *class)
{
    (void)builder;
    return (uintptr_t) class->shape->tolerations;
}

const stw_filter stw_taint_toleration = {"TaintToleration", .key = key, .admit = admit,
                                         .refusal = STW_UNTOLERATED_TAINT};
