/* DoNotSchedule topology spread constraints. Each has a counter of the selected pods, and one of the nodes. */
#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

const stw_node_set *stw_scope_of_spread(stw_builder *builder, const stw_class *class, const stw_spread *spread,
                                        const stw_spread *peers)
{
    stw_set_maker *sets = &builder->index.sets;
    const stw_node_set *scope = sets->all;

    STW_EACH_OF (other, peers)
        if (other->topology_key != spread->topology_key)
            scope = stw_intersect(
                sets, scope,
                stw_nodes_meeting(&builder->index, &(stw_requirement){other->topology_key, NULL, STW_EXISTS}));
    if (!spread->ignores_node_affinity)
        scope = stw_intersect(sets, scope, stw_nodes_chosen_by(builder, class));
    if (spread->honors_taints)
        scope = stw_intersect(sets, scope, stw_taint_toleration.admit(builder, class));
    return scope;
}

static bool heeds_cordons(stw_builder *builder, const stw_class *class, const stw_spread *spread)
{
    return spread->honors_taints && !stw_tolerates_cordon(builder, class);
}

/* One word for the nodes that take part in a count, now and after a cordon. */
static uintptr_t key_of_scope(stw_builder *builder, const stw_node_set *scope, bool heeds)
{
    return heeds ? STW_TOKEN(builder, &stw_node_unschedulable, scope) : (uintptr_t)scope;
}

static stw_counter_id add_counter(stw_builder *builder, const stw_topology *topology, const stw_node_set *scope,
                                  bool heeds)
{
    stw_counter_id id = stw_add_counter(builder, topology, scope);

    builder->snapshot->counters.items[id].heeds_cordons = heeds;
    builder->snapshot->heeds_cordons |= heeds;
    return id;
}

static stw_counter_id node_counter(stw_builder *builder, const stw_topology *topology, const stw_node_set *scope,
                                   bool heeds)
{
    stw_snapshot *snapshot = builder->snapshot;
    uintptr_t key = key_of_scope(builder, scope, heeds);
    stw_map_value *known = STW_MEMO(builder, topology, key);

    if (!known->number) {
        stw_counter_id id = add_counter(builder, topology, scope, heeds);

        snapshot->counters.items[id].most_pods = STW_NONE;
        if (topology->is_hostname && !topology->is_shared)
            snapshot->counters.items[id].counting = STW_COUNTED_IN_TOTAL;
        STW_PUSH(builder->arena, snapshot->node_counters, id);
        known->number = id + 1;
    }
    return (stw_counter_id)known->number - 1;
}

stw_counter_id stw_counter_of_spread(stw_builder *builder, const stw_class *class, const stw_spread *spread,
                                     const stw_topology *topology, const stw_node_set *scope)
{
    stw_str namespace_name = class->shape->namespace_name;
    bool heeds = heeds_cordons(builder, class, spread);
    uintptr_t key = STW_TOKEN(builder, STW_TOKEN(builder, &stw_topology_spread, namespace_name),
                              STW_TOKEN(builder, topology, key_of_scope(builder, scope, heeds)));
    stw_map_value *known = STW_MEMO(builder, spread->selector, key);

    if (!known->number) {
        stw_counter_id id = add_counter(builder, topology, scope, heeds);
        stw_affinity_term term = {.selector = spread->selector};

        if (stw_size(spread->selector)) /* an empty selector counts no pod, although it takes the incoming one */
            stw_add_query(builder, &builder->counted,
                          (stw_query){STW_COPY(builder->arena, &term, 1), 1, namespace_name, .skips_terminating = true,
                                      .counter = id});
        known->number = id + 1;
    }
    return (stw_counter_id)known->number - 1;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    const stw_spread *spreads = class->shape->spreads;
    stw_traits traits = STW_PACKABLE;

    spreads = spreads ? spreads : stw_default_spreads(builder, class, class->profile->default_spreads);
    if (!spreads)
        return STW_NEVER_REFUSES;
    STW_EACH_OF (spread, spreads) {
        const stw_topology *topology = stw_label_topology(&builder->index, spread->topology_key);
        const stw_node_set *scope = stw_scope_of_spread(builder, class, spread, spreads);
        stw_counter_id nodes = node_counter(builder, topology, scope, heeds_cordons(builder, class, spread));
        stw_counter_id pods = stw_counter_of_spread(builder, class, spread, topology, scope);
        stw_constraints *constraints = stw_constraints_of(builder, class);

        builder->snapshot->counters.items[pods].is_lowest_read = true;
        STW_PUSH(builder->arena, constraints->spreads,
                 (stw_spread_rule){pods, nodes, spread->max_skew, spread->min_domains,
                                   stw_selects(spread->selector, class->labels), spread->selector});
        traits &= stw_traits_of_counter(builder->snapshot, pods);
    }
    return traits;
}

int64_t stw_most_before_skew(const stw_simulation *sim, const stw_spread_rule *rule)
{
    const stw_counts *counts = &sim->counts;
    uint32_t domains = counts->occupied[rule->nodes];
    int64_t most = (int64_t)rule->max_skew - rule->counts_itself;

    if (counts->occupied[rule->pods] == domains && domains >= (uint32_t)rule->min_domains)
        most += stw_lowest_count(counts, sim->snapshot, rule->pods);
    return most;
}

bool stw_is_too_skewed(const stw_simulation *sim, const stw_spread_rule *rule, uint32_t domain)
{
    int64_t count = stw_count_in_domain(&sim->counts, sim->snapshot, rule->pods, domain);

    return count + rule->counts_itself > rule->max_skew && count > stw_most_before_skew(sim, rule);
}

bool stw_would_be_too_skewed(const stw_simulation *sim, const stw_spread_rule *rule, uint32_t domain, int64_t miscount)
{
    const stw_counts *counts = &sim->counts;
    uint32_t domains = counts->occupied[rule->nodes];
    int64_t count = stw_count_in_domain(counts, sim->snapshot, rule->pods, domain) + miscount;
    int64_t lowest =
        domains && counts->occupied[rule->pods] == domains ? stw_lowest_count(counts, sim->snapshot, rule->pods) : 0;

    lowest = domains == 1 ? count : STW_MIN(lowest, count);
    return count + rule->counts_itself - (domains >= (uint32_t)rule->min_domains ? lowest : 0) > rule->max_skew;
}

bool stw_spread_needs_deletion(const stw_simulation *sim, const stw_class *class, stw_node_id from, stw_node_id to)
{
    STW_EACH (rule, class->constraints->spreads) {
        const stw_counter *nodes = &sim->snapshot->counters.items[rule->nodes];
        bool took_part =
            stw_domain_of(sim, nodes->topology, from) != STW_NONE && (!nodes->scope || stw_set_has(nodes->scope, from));
        bool was_last = nodes->counting == STW_COUNTED_IN_TOTAL || !stw_count_at(sim, rule->nodes, from);

        if (took_part && was_last && !nodes->heeds_cordons && !sim->snapshot->options.keeps_drained_nodes &&
            stw_count_at(sim, rule->pods, to) + rule->counts_itself > rule->max_skew)
            return true;
    }
    return false;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH (rule, class->constraints->spreads) {
        uint32_t domain = stw_domain_of(sim, sim->snapshot->counters.items[rule->pods].topology, node);

        if (domain == STW_NONE)
            return STW_NO_SPREAD_LABEL;
        if (stw_is_too_skewed(sim, rule, domain))
            return STW_TOO_SKEWED;
    }
    return STW_FITS;
}

static bool same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    STW_EACH (rule, class->constraints->spreads)
        if (!stw_keeps_domain(sim, rule->pods, node, model))
            return false;
    return true;
}

const stw_filter stw_topology_spread = {"PodTopologySpread", .prepare = prepare, .test = test,
                                        .same_on_model = same_on_model};
