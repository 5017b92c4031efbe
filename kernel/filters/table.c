#include "kernel/filters/filter.h"

/* kube-scheduler's order, which decides the filter that a refusal is counted under. */
const stw_filter *const stw_filters[STW_FILTER_COUNT] = {
    [STW_PINNED_NAMES] = &stw_pinned_names,
    [STW_NODE_UNSCHEDULABLE] = &stw_node_unschedulable,
    [STW_TAINT_TOLERATION] = &stw_taint_toleration,
    [STW_NODE_AFFINITY] = &stw_node_affinity,
    [STW_NODE_PORTS] = &stw_node_ports,
    [STW_NODE_RESOURCES] = &stw_node_resources,
    [STW_VOLUME_RESTRICTIONS] = &stw_volume_restrictions,
    [STW_VOLUME_LIMITS] = &stw_volume_limits,
    [STW_VOLUME_BINDING] = &stw_volume_binding,
    [STW_VOLUME_ZONE] = &stw_volume_zone,
    [STW_TOPOLOGY_SPREAD] = &stw_topology_spread,
    [STW_POD_AFFINITY] = &stw_pod_affinity,
    [STW_DECLARED_FEATURES] = &stw_declared_features,
};

#define DESCRIPTION(constant, filter, text) {filter, text},
static const struct {
    stw_filter_id filter;
    const char *text;
} refusals[] = {STW_REFUSALS(DESCRIPTION)};

stw_filter_id stw_filter_of(stw_refusal refusal)
{
    return refusals[refusal].filter;
}

const char *stw_refusal_text(stw_refusal refusal)
{
    return refusals[refusal].text;
}

stw_refusal stw_first_conflict(const stw_simulation *sim, const stw_class *class, stw_node_id node,
                               stw_filter_id filter)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (refusals[conflict->refusal].filter == filter && stw_count_at(sim, conflict->counter, node))
            return conflict->refusal;
    return STW_FITS;
}
