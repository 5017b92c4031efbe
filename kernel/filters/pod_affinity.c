/* Required pod affinity and anti-affinity. The latter is a matter of conflicts, which anti_affinity.c makes. */
#include "kernel/filters/anti_affinity.h"
#include "kernel/filters/conflicts.h"

static const char affinity, taken; /* topics of memos */

/* The counter of the pods that the query takes, by the domains of a key. */
static stw_counter_id counter_of(stw_builder *builder, stw_map_value *known, stw_query query, stw_str key)
{
    if (!known->number) {
        query.counter = stw_add_counter(builder, stw_label_topology(&builder->index, key), NULL);
        stw_add_query(builder, &builder->counted, query);
        known->number = query.counter + 1;
    }
    return (stw_counter_id)known->number - 1;
}

stw_counter_id stw_counter_of_term(stw_builder *builder, const stw_affinity_term *term)
{
    stw_map_value *known = STW_MEMO(builder, term->selector, stw_rest_of_term(builder, &taken, term));

    return counter_of(builder, known, (stw_query){term, 1, .is_incoming = true}, term->topology_key);
}

static void prepare_affinity(stw_builder *builder, stw_class *class)
{
    const stw_affinity_term *terms = class->shape->affinity;
    stw_query query = {terms, STW_LENGTH(terms), .is_incoming = true};
    stw_constraints *constraints = stw_constraints_of(builder, class);

    STW_EACH_OF (term, terms) {
        stw_map_value *known = STW_MEMO(builder, &affinity, STW_TOKEN(builder, terms, term->topology_key));

        STW_PUSH(builder->arena, constraints->affinity_counters, counter_of(builder, known, query, term->topology_key));
    }
    constraints->matches_own_affinity = stw_query_takes(builder, &query, class);
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    if (class->shape->affinity)
        prepare_affinity(builder, class);
    stw_prepare_anti_affinity(builder, class);

    stw_traits traits = stw_traits_of_conflicts(builder, class, STW_POD_AFFINITY);

    /* The pod that an affinity term needs may be yet to land, or to move. */
    if (class->shape->affinity)
        STW_EACH (counter, class->constraints->affinity_counters)
            traits &= stw_traits_of_counter(builder->snapshot, *counter) & STW_PACKABLE;
    return traits;
}

bool stw_is_first_of_its_kind(const stw_simulation *sim, const stw_constraints *constraints)
{
    if (!constraints->matches_own_affinity)
        return false;
    STW_EACH (counter, constraints->affinity_counters)
        if (sim->counts.occupied[*counter])
            return false;
    return true;
}

static bool meets_affinity(const stw_simulation *sim, const stw_constraints *constraints, stw_node_id node)
{
    bool in_every_domain = true;

    STW_EACH (counter, constraints->affinity_counters) {
        if (stw_domain_of(sim, sim->snapshot->counters.items[*counter].topology, node) == STW_NONE)
            return false;
        in_every_domain &= stw_count_at(sim, *counter, node) > 0;
    }
    return in_every_domain || stw_is_first_of_its_kind(sim, constraints);
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return meets_affinity(sim, class->constraints, node) ? stw_first_conflict(sim, class, node, STW_POD_AFFINITY)
                                                         : STW_AFFINITY_UNMET;
}

static bool same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    STW_EACH (counter, class->constraints->affinity_counters)
        if (!stw_keeps_domain(sim, *counter, node, model))
            return false;
    return stw_conflicts_keep_domains(sim, class, node, model, STW_POD_AFFINITY);
}

const stw_filter stw_pod_affinity = {"InterPodAffinity", .prepare = prepare, .enlist = stw_enlist_anti_affinity,
                                     .test = test, .same_on_model = same_on_model};
