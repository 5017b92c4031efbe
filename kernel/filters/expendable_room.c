/* A simulation leaves expendable pods out, since other pods preempt them. To one that never does, they hold room. */
#include "kernel/filters/filter.h"

static bool has_expendable_pods(stw_builder *builder)
{
    stw_map_value *known = STW_MEMO(builder, &stw_expendable_room, 0);

    if (!known->number) {
        known->number = 1;
        STW_EACH (class, builder->snapshot->classes)
            known->number += class->is_expendable;
    }
    return known->number > 1;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    if (!builder->snapshot->options.spares_expendable_pods || stw_may_preempt(class) || !has_expendable_pods(builder))
        return STW_NEVER_REFUSES;
    return STW_ALL_TRAITS & ~STW_PACKABLE;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    const stw_snapshot *snapshot = sim->snapshot;

    if (node >= snapshot->node_count)
        return STW_FITS;
    STW_EACH (need, class->asks->needs) {
        __int128 wanted = need->amount;

        STW_EACH_RESIDENT (pod, snapshot->census, node)
            if (stw_class_of(snapshot, pod)->is_expendable)
                wanted += stw_demand_for(stw_class_of(snapshot, pod)->holds, need->resource);
        /* Their devices are held in any case. */
        if (need->resource < snapshot->first_device_column && wanted > sim->free[need->resource][node])
            return STW_HELD_BY_EXPENDABLE;
    }
    return STW_FITS;
}

const stw_filter stw_expendable_room = {"NodeResourcesFit", .prepare = prepare, .test = test,
                                        .same_on_model = stw_same_on_any_model};
