#include "kernel/snapshot/builder.h"

#include "kernel/state/matching.h"

uintptr_t stw_token_words(stw_builder *builder, uintptr_t first, uintptr_t second)
{
    if (builder->is_sealed)
        return STW_MAP_GET(&builder->tokens, first, second).number | 1;

    stw_map_value *token = STW_MAP_AT(builder->arena, &builder->tokens, first, second);

    if (!token->number)
        token->number = 2 * builder->tokens.count + 1; /* odd, so no pointer; and never 1 */
    return token->number;
}

uintptr_t stw_rest_of_term(stw_builder *builder, const void *topic, const stw_affinity_term *term)
{
    return STW_TOKEN(builder, STW_TOKEN(builder, topic, term->topology_key),
                     STW_TOKEN(builder, term->namespaces, term->namespace_selector));
}

stw_constraints *stw_constraints_of(stw_builder *builder, stw_class *class)
{
    if (!class->constraints)
        class->constraints = STW_NEW(builder->arena, stw_constraints, 1);
    return (stw_constraints *)class->constraints;
}

stw_counter_id stw_add_counter(stw_builder *builder, const stw_topology *topology, const stw_node_set *scope)
{
    stw_snapshot *snapshot = builder->snapshot;
    stw_counter counter = {topology, scope == builder->index.sets.all ? NULL : scope, .counting = STW_COUNTED_SPARSELY};

    if (topology && topology->sets) {
        counter.counting = STW_COUNTED_DENSELY;
        counter.offset = (uint32_t)snapshot->dense_counts;
        snapshot->dense_counts += topology->domain_count;
    }
    STW_PUSH(builder->arena, snapshot->counters, counter);
    return (stw_counter_id)snapshot->counters.count - 1;
}

void stw_add_conflict(stw_builder *builder, stw_class *class, const void *topic, uintptr_t key,
                      const stw_topology *topology, stw_refusal refusal)
{
    stw_map_value *known = STW_MEMO(builder, topic, key);
    stw_constraints *constraints = stw_constraints_of(builder, class);

    if (!known->number)
        known->number = stw_add_counter(builder, topology, NULL) + 1;
    STW_PUSH(builder->arena, constraints->conflicts,
             (stw_conflict){(stw_counter_id)known->number - 1, .refusal = refusal});
}

void stw_count_in(stw_builder *builder, stw_class *class, const void *topic, uintptr_t key)
{
    size_t known = STW_MAP_GET(&builder->memos, topic, key).number;

    if (known)
        STW_PUSH(builder->arena, class->counted_in, (stw_counter_id)known - 1);
}

static void file_query(stw_arena *arena, stw_selector_index *index, const stw_query *query, uint32_t number)
{
    const stw_affinity_term *term = query->terms;

    if (query->only_namespace) {
        stw_selector_index_add(arena, index, query->only_namespace, term->selector, number);
        return;
    }
    STW_EACH_OF (name, term->namespaces)
        stw_selector_index_add(arena, index, *name, term->selector, number);
    if (term->namespace_selector)
        stw_selector_index_add_across(arena, index, term->namespace_selector, term->selector, number);
}

void stw_add_query(stw_builder *builder, stw_queries *queries, stw_query query)
{
    file_query(builder->arena, &queries->index, &query, (uint32_t)queries->queries.count);
    STW_PUSH(builder->arena, queries->queries, query);
}

const stw_label *stw_namespace_labels(stw_builder *builder, stw_str name)
{
    const stw_namespace *known = stw_state_find(builder->state, STW_NAMESPACES, name);

    if (known)
        return known->labels;

    stw_label only = {stw_intern_text(builder->state->interner, "kubernetes.io/metadata.name"), name};

    return stw_intern(builder->state->interner, &only, sizeof only);
}

static bool takes_namespace(stw_builder *builder, const stw_query *query, const stw_affinity_term *term, stw_str name)
{
    if (query->only_namespace)
        return name == query->only_namespace;
    STW_EACH_OF (listed, term->namespaces)
        if (*listed == name)
            return true;
    /* kube-scheduler tests an incoming pod's namespace selector on no labels as well. */
    return term->namespace_selector && ((query->is_incoming && stw_selects(term->namespace_selector, NULL)) ||
                                        stw_selects(term->namespace_selector, stw_namespace_labels(builder, name)));
}

bool stw_query_takes(stw_builder *builder, const stw_query *query, const stw_class *class)
{
    if (query->skips_terminating && class->details->deleted != STW_NO_TIME)
        return false;
    for (const stw_affinity_term *term = query->terms; term < query->terms + query->term_count; term++)
        if (!stw_selects(term->selector, class->labels) ||
            !takes_namespace(builder, query, term, class->shape->namespace_name))
            return false;
    return true;
}

void stw_find_queries(stw_builder *builder, const stw_queries *queries, const stw_class *class)
{
    stw_str name = class->shape->namespace_name;
    const stw_label *of_namespace = queries->index.reads_namespace_labels ? stw_namespace_labels(builder, name) : NULL;
    size_t kept = 0;

    stw_selector_index_find_across(builder->arena, &queries->index, name, of_namespace, class->labels, &builder->found);
    STW_EACH (number, builder->found)
        if (stw_query_takes(builder, &queries->queries.items[*number], class))
            builder->found.items[kept++] = *number;
    builder->found.count = kept;
}
