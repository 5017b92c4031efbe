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
    [STW_DYNAMIC_RESOURCES] = &stw_dynamic_resources,
    [STW_DECLARED_FEATURES] = &stw_declared_features,
    [STW_EXPENDABLE_ROOM] = &stw_expendable_room,
};

#define TEXT_OF(constant, filter, text) (text),

const char *stw_refusal_text(stw_refusal refusal)
{
    static const char *const texts[] = {STW_REFUSALS(TEXT_OF)};

    return texts[refusal];
}

void stw_reserve_and_bind(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    if (volumes)
        volumes->count = 0;
    STW_EACH_BIT (filter, class->filters, 0)
        if (stw_filters[filter]->reserve)
            stw_filters[filter]->reserve(sim, pod, node, volumes);
    stw_bind(sim, pod, node);
}

bool stw_is_same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    STW_EACH_BIT (filter, class->filters, 0)
        if (!stw_filters[filter]->same_on_model || !stw_filters[filter]->same_on_model(sim, class, node, model))
            return false;
    return stw_set_has(class->reach, model);
}

bool stw_same_on_any_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    (void)sim, (void)class, (void)node, (void)model;
    return true;
}

bool stw_keeps_domain(const stw_simulation *sim, stw_counter_id counter, stw_node_id node, stw_model_id model)
{
    const stw_topology *topology = sim->snapshot->counters.items[counter].topology;

    return !topology || topology->is_hostname || topology->domains[model] == topology->domains[sim->models[node]];
}
