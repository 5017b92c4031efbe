/* A term has a counter of the pods that it takes and, if it takes a placeable pod, one of the pods that hold it. The
 * terms of a family (families.h) share both, and have counters of what they exempt besides. */
#include "kernel/filters/anti_affinity.h"

#include "kernel/snapshot/families.h"

/* Topics of memos. */
static const char noted, family_query, exempters;

struct stw_repellent {
    stw_split_term split;
    uint32_t query;            /* in builder->anti_affinity */
    stw_exemptions exemptions; /* see holders_of */
    stw_conflict own;          /* of its holders, once one has asked */
};

static stw_repellent *repellent_of(stw_builder *builder, const stw_affinity_term *term)
{
    return STW_MAP_GET(&builder->memos, term->selector, stw_rest_of_term(builder, &noted, term)).pointer;
}

void stw_note_anti_affinity(stw_builder *builder, const stw_class *class)
{
    STW_EACH_OF (term, class->shape->anti_affinity) {
        stw_map_value *known = STW_MEMO(builder, term->selector, stw_rest_of_term(builder, &noted, term));

        if (known->pointer)
            continue;

        stw_repellent *repellent = known->pointer = STW_NEW(builder->arena, stw_repellent, 1);

        repellent->split.base = term;
        STW_PUSH(builder->arena, builder->repellents, repellent);
        stw_note_kin(builder, term);
    }
}

static uint32_t add_query(stw_builder *builder, const stw_affinity_term *term)
{
    stw_add_query(builder, &builder->anti_affinity, (stw_query){term, 1, .counter = STW_NONE});
    return (uint32_t)builder->anti_affinity.queries.count - 1;
}

static void join_family(stw_builder *builder, stw_repellent *repellent)
{
    stw_map_value *known = STW_MEMO(builder, &family_query, repellent->split.base);

    if (!known->number)
        known->number = add_query(builder, repellent->split.base) + 1;
    repellent->query = (uint32_t)known->number - 1;
    repellent->exemptions = stw_exemptions_in(builder, (uintptr_t)&exempters, repellent->split);
    STW_EACH (exemption, repellent->exemptions)
        STW_MEMO(builder, *exemption, 0)->pointer = stw_new_ids(builder->arena, 1);
}

void stw_index_anti_affinity(stw_builder *builder)
{
    STW_EACH (each, builder->repellents) {
        stw_repellent *repellent = *each;

        repellent->split = stw_split(builder, repellent->split.base);
        if (repellent->split.exemption)
            join_family(builder, repellent);
        else
            repellent->query = add_query(builder, repellent->split.base);
    }
}

static void exempt(stw_builder *builder, stw_conflict *conflict, stw_counter_id counter)
{
    stw_counter_ids *list = (stw_counter_ids *)conflict->exempt;

    conflict->exempt = list = list ? list : STW_NEW(builder->arena, stw_counter_ids, 1);
    STW_PUSH(builder->arena, *list, counter);
    builder->snapshot->has_exemptions = true;
    builder->snapshot->counters.items[counter].is_totalled = true;
    builder->snapshot->counters.items[conflict->counter].is_totalled = true;
}

static stw_conflict with_taken_pods(stw_builder *builder, stw_repellent *repellent)
{
    if (!repellent->own.refusal) {
        const stw_affinity_term *exempted = stw_exempted_by(builder, repellent->split);

        repellent->own =
            (stw_conflict){stw_counter_of_term(builder, repellent->split.base), .refusal = STW_ANTI_AFFINITY_UNMET};
        if (exempted)
            exempt(builder, &repellent->own, stw_counter_of_term(builder, exempted));
    }
    return repellent->own;
}

static stw_counter_id made_counter(stw_builder *builder, stw_counter_id *id, const stw_affinity_term *term)
{
    if (*id == STW_NONE)
        *id = stw_add_counter(builder, stw_label_topology(&builder->index, term->topology_key), NULL);
    return *id;
}

/* The counter of the pods whose terms make an exemption: STW_NONE until someone reads it, and null if none does. */
static stw_counter_id *holders_of(const stw_builder *builder, uintptr_t exemption)
{
    return STW_MAP_GET(&builder->memos, exemption, 0).pointer;
}

static stw_conflict with_holders(stw_builder *builder, const stw_class *class, uint32_t number)
{
    stw_query *query = &builder->anti_affinity.queries.items[number];
    stw_conflict conflict = {made_counter(builder, &query->counter, query->terms),
                             .refusal = STW_EXISTING_ANTI_AFFINITY_UNMET};

    if (STW_MAP_GET(&builder->memos, &family_query, query->terms).number != number + 1)
        return conflict;

    stw_exemptions exemptions = stw_exemptions_for(builder, (uintptr_t)&exempters, query->terms, class);

    STW_EACH (exemption, exemptions)
        if (holders_of(builder, *exemption))
            exempt(builder, &conflict, made_counter(builder, holders_of(builder, *exemption), query->terms));
    return conflict;
}

static void forbid(stw_builder *builder, stw_class *class, stw_conflict conflict)
{
    stw_constraints *constraints = stw_constraints_of(builder, class);

    STW_PUSH(builder->arena, constraints->conflicts, conflict);
}

void stw_prepare_anti_affinity(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (term, class->shape->anti_affinity)
        forbid(builder, class, with_taken_pods(builder, repellent_of(builder, term)));
    stw_find_queries(builder, &builder->anti_affinity, class);
    STW_EACH (number, builder->found)
        forbid(builder, class, with_holders(builder, class, *number));
}

static void count_in(stw_builder *builder, stw_class *class, stw_counter_id counter)
{
    if (counter != STW_NONE)
        STW_PUSH(builder->arena, class->counted_in, counter);
}

void stw_enlist_anti_affinity(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (term, class->shape->anti_affinity) {
        const stw_repellent *repellent = repellent_of(builder, term);

        count_in(builder, class, builder->anti_affinity.queries.items[repellent->query].counter);
        STW_EACH (exemption, repellent->exemptions)
            count_in(builder, class, *holders_of(builder, *exemption));
    }
}
