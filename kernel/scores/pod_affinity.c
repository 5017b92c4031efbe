/* Pods attract and repel each other: by the incoming pod's preferred terms, and by the preferred terms and required
 * affinity of those that run. Each term of the second sort has a counter of the pods that hold it. The terms
 * of a family (families.h) share one, and what they exempt has the opposite weight. */
#include "kernel/filters/filter.h"
#include "kernel/scores/scorer.h"
#include "kernel/snapshot/families.h"

/* In place of a weight, for a required term: its profile says what it weighs. */
#define REQUIRED 0

/* The classes that hold a term, a family's base or an exemption, with one weight. */
typedef struct {
    const stw_affinity_term *term; /* interned */
    int32_t weight;
    STW_LIST(stw_class *) classes;
    stw_counter_id counter; /* STW_NONE until someone reads it */
    bool is_family;
} holders;

typedef STW_LIST(holders *) holders_list;

typedef struct {
    holders_list noted, indexed; /* by term; by query */
    stw_queries queries;
    stw_map by_term, by_base, by_exemption;
} held_terms;

static held_terms *held_terms_of(stw_builder *builder)
{
    stw_map_value *known = STW_MEMO(builder, &stw_pod_affinity_scorer, 0);

    if (!known->pointer)
        known->pointer = STW_NEW(builder->arena, held_terms, 1);
    return known->pointer;
}

/* Those that a map has under a key, or new ones, which then join the list if there is one. */
static holders *holders_at(stw_arena *arena, stw_map_value *known, holders fresh, holders_list *list)
{
    if (!known->pointer) {
        known->pointer = STW_COPY(arena, &fresh, 1);
        if (list)
            STW_PUSH(arena, *list, known->pointer);
    }
    return known->pointer;
}

static void note_term(stw_builder *builder, stw_class *class, const stw_affinity_term *term, int32_t weight)
{
    held_terms *held = held_terms_of(builder);
    const stw_affinity_term *interned = STW_INTERN_LIST(builder->state->interner, term, 1);
    holders *own = holders_at(builder->arena, STW_MAP_AT(builder->arena, &held->by_term, interned, weight),
                              (holders){interned, weight, .counter = STW_NONE}, &held->noted);

    if (!own->classes.count)
        stw_note_kin(builder, interned);
    STW_PUSH(builder->arena, own->classes, class);
}

static void note(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (term, class->shape->affinity)
        note_term(builder, class, term, REQUIRED);
    STW_EACH_OF (preferred, class->shape->preferred_pods)
        if (preferred->weight)
            note_term(builder, class, &preferred->term, (int32_t)preferred->weight);
}

static void join(stw_arena *arena, holders *whole, const holders *part)
{
    STW_EACH (class, part->classes)
        STW_PUSH(arena, whole->classes, *class);
}

static uintptr_t topic_of(stw_builder *builder, const held_terms *held, int32_t weight)
{
    return STW_TOKEN(builder, held, weight);
}

static void join_family(stw_builder *builder, held_terms *held, const holders *own, stw_split_term split)
{
    stw_arena *arena = builder->arena;
    holders fresh = {split.base, own->weight, .counter = STW_NONE, .is_family = true};
    stw_exemptions exemptions = stw_exemptions_in(builder, topic_of(builder, held, own->weight), split);

    join(arena, holders_at(arena, STW_MAP_AT(arena, &held->by_base, split.base, own->weight), fresh, &held->indexed),
         own);
    STW_EACH (exemption, exemptions)
        join(arena, holders_at(arena, STW_MAP_AT(arena, &held->by_exemption, *exemption, 0), fresh, NULL), own);
}

static void index_terms(stw_builder *builder, held_terms *held)
{
    STW_EACH (own, held->noted) {
        stw_split_term split = stw_split(builder, (*own)->term);

        if (split.exemption)
            join_family(builder, held, *own, split);
        else
            STW_PUSH(builder->arena, held->indexed, *own);
    }
    STW_EACH (each, held->indexed)
        stw_add_query(builder, &held->queries, (stw_query){(*each)->term, 1, .counter = STW_NONE});
}

static stw_counter_id counter_of_holders(stw_builder *builder, holders *those)
{
    if (those->counter == STW_NONE) {
        those->counter = stw_add_counter(builder, stw_label_topology(&builder->index, those->term->topology_key), NULL);
        STW_EACH (class, those->classes)
            STW_PUSH(builder->arena, (*class)->counted_in, those->counter);
    }
    return those->counter;
}

static void add_credit(stw_builder *builder, stw_preferences *preferences, stw_counter_id pods, int32_t weight,
                       stw_str key)
{
    STW_PUSH(builder->arena, preferences->neighbours, (stw_pod_credit){pods, weight, stw_nodes_labelled(builder, key)});
}

static void credit_own_term(stw_builder *builder, stw_preferences *preferences, const stw_preferred_pods *preferred)
{
    stw_split_term split = stw_split(builder, &preferred->term);
    const stw_affinity_term *exempted = stw_exempted_by(builder, split);
    stw_str key = preferred->term.topology_key;

    add_credit(builder, preferences, stw_counter_of_term(builder, split.base), (int32_t)preferred->weight, key);
    if (exempted)
        add_credit(builder, preferences, stw_counter_of_term(builder, exempted), -(int32_t)preferred->weight, key);
}

static void credit_holders(stw_builder *builder, const stw_class *class, stw_preferences *preferences, holders *those)
{
    int32_t weight = those->weight == REQUIRED ? class->profile->hard_affinity_weight : those->weight;

    add_credit(builder, preferences, counter_of_holders(builder, those), weight, those->term->topology_key);
    if (!those->is_family)
        return;

    const held_terms *held = held_terms_of(builder);
    stw_exemptions exemptions = stw_exemptions_for(builder, topic_of(builder, held, those->weight), those->term, class);

    STW_EACH (exemption, exemptions) {
        holders *part = STW_MAP_GET(&held->by_exemption, *exemption, 0).pointer;

        if (part)
            add_credit(builder, preferences, counter_of_holders(builder, part), -weight, those->term->topology_key);
    }
}

static bool prepare(stw_builder *builder, const stw_class *class, stw_preferences *preferences)
{
    held_terms *held = held_terms_of(builder);

    if (class->profile->ignores_others_preferences && !class->shape->preferred_pods)
        return false;
    if (!held->indexed.count)
        index_terms(builder, held);
    STW_EACH_OF (preferred, class->shape->preferred_pods)
        credit_own_term(builder, preferences, preferred);
    stw_find_queries(builder, &held->queries, class);
    STW_EACH (number, builder->found)
        credit_holders(builder, class, preferences, held->indexed.items[*number]);
    return preferences->neighbours.count > 0;
}

static void score(stw_board *board, const stw_class *class)
{
    STW_EACH (credit, class->preferences->neighbours)
        stw_credit_counted(board, credit->pods, credit->labelled, credit->weight, 0);

    stw_extremes raw = stw_extremes_of(board);

    STW_EACH_COHORT (cohort, board)
        if (raw.least < raw.greatest)
            cohort->scores[STW_BY_POD_AFFINITY] =
                (int32_t)(100 * ((cohort->raw - raw.least) / (raw.greatest - raw.least)));
}

const stw_scorer stw_pod_affinity_scorer = {note, prepare, .score = score};
