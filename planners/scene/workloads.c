#include "planners/scene/workloads.h"

stw_str stw_key_in(stw_interner *interner, stw_arena *scratch, stw_str namespace_name, const char *name)
{
    return stw_intern_text(interner, stw_format(scratch, "%s/%s", namespace_name, name));
}

/* Without the ReplicaSet itself, its name tells: a Deployment's is "<deployment>-<pod-template-hash>". */
static stw_workload_name deployment_by_name(stw_interner *interner, stw_workload_name replica_set, const stw_pod *pod)
{
    STW_EACH_OF (label, pod->shape->labels) {
        if (!stw_is(label->key, "pod-template-hash") || stw_size(label->value) + 1 >= stw_size(replica_set.key))
            continue;

        size_t length = stw_size(replica_set.key) - stw_size(label->value) - 1;

        if (replica_set.key[length] == '-' && strcmp(replica_set.key + length + 1, label->value) == 0)
            return (stw_workload_name){stw_intern_text(interner, "Deployment"),
                                       stw_intern(interner, replica_set.key, length)};
    }
    return replica_set;
}

static stw_workload_name outermost_of(const stw_lineages *lineages, stw_workload_name controller, const stw_pod *pod)
{
    stw_interner *interner = lineages->state->interner;
    stw_kind kind = stw_kind_named(controller.kind, stw_size(controller.kind));

    if (kind != STW_REPLICA_SETS && kind != STW_JOBS)
        return controller;

    const stw_workload *workload = stw_state_find(lineages->state, kind, controller.key);

    if (!workload)
        return kind == STW_REPLICA_SETS ? deployment_by_name(interner, controller, pod) : controller;
    if (!workload->owner)
        return controller;
    return (stw_workload_name){workload->owner->kind,
                               stw_key_in(interner, lineages->arena, workload->namespace_name, workload->owner->name)};
}

const stw_lineage *stw_lineage_of(stw_lineages *lineages, const stw_pod *pod)
{
    const stw_shape *shape = pod->shape;
    stw_interner *interner = lineages->state->interner;
    stw_map_value *known = STW_MAP_AT(lineages->arena, &lineages->known, shape, shape->owner ? NULL : pod->key);

    if (known->constant)
        return known->constant;

    stw_lineage *lineage = STW_NEW(lineages->arena, stw_lineage, 1);

    if (shape->owner) {
        lineage->controller.kind = shape->owner->kind;
        lineage->controller.key = stw_key_in(interner, lineages->arena, shape->namespace_name, shape->owner->name);
    } else {
        lineage->controller = (stw_workload_name){stw_intern_text(interner, "Pod"), pod->key};
    }
    lineage->outermost = outermost_of(lineages, lineage->controller, pod);
    known->constant = lineage;
    return lineage;
}
