#include "kernel/filters/conflicts.h"

stw_refusal stw_first_conflict(const stw_simulation *sim, const stw_class *class, stw_node_id node,
                               stw_filter_id filter)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_filter_of(conflict->refusal) == filter && stw_conflicts_at(sim, conflict, node))
            return conflict->refusal;
    return STW_FITS;
}

stw_traits stw_traits_of_conflicts(const stw_builder *builder, const stw_class *class, stw_filter_id filter)
{
    stw_traits traits = STW_NEVER_REFUSES;

    if (!class->constraints)
        return traits;
    /* A drain elsewhere in its zone can lift a conflict. */
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_filter_of(conflict->refusal) == filter)
            traits &= stw_is_by_node(builder->snapshot, conflict->counter)
                          ? STW_ALL_TRAITS
                          : stw_traits_of_counter(builder->snapshot, conflict->counter) & ~STW_ONLY_GETS_STRICTER;
    return traits;
}

bool stw_conflicts_keep_domains(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model,
                                stw_filter_id filter)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_filter_of(conflict->refusal) == filter && !stw_keeps_domain(sim, conflict->counter, node, model))
            return false;
    return true;
}
