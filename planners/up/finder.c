#include "planners/up/finder.h"

#include "planners/up/settle.h"

typedef struct {
    stw_class stand_in; /* it fits wherever a pod that shares this record could */
    stw_demand demand;
    STW_LIST(uint64_t) full; /* a bit for each word */
} record;

void stw_start_trial(stw_finder *finder)
{
    finder->trial++;
    finder->noted = finder->course->placements.count;
}

static size_t *last_filled_in(stw_finder *finder, size_t word)
{
    while (finder->last_filled_in.count <= word)
        STW_PUSH(finder->course->arena, finder->last_filled_in, 0);
    return &finder->last_filled_in.items[word];
}

/* Whether a word that has no room now will have none later, however this trial ends. */
static bool stays_full(stw_finder *finder, size_t word)
{
    const stw_course *course = finder->course;

    for (; finder->noted < course->placements.count; finder->noted++)
        *last_filled_in(finder, course->placements.items[finder->noted].node / 64) = finder->trial;
    return 64 * (word + 1) <= course->sim->node_count && *last_filled_in(finder, word) != finder->trial;
}

static record *rough_record(stw_finder *finder, const stw_class *class)
{
    stw_arena *arena = finder->course->arena;
    record *made = STW_NEW(arena, record, 1);
    STW_LIST(int64_t) key = {0};

    STW_EACH (need, class->asks->needs) {
        STW_PUSH(arena, made->demand.needs, (stw_need){need->resource, stw_roughly(need->amount)});
        STW_PUSH(arena, key, need->resource);
        STW_PUSH(arena, key, stw_roughly(need->amount));
    }
    made->stand_in = stw_without_constraints(class);
    made->stand_in.asks = &made->demand;
    STW_PUSH(arena, key, (int64_t)(intptr_t)made->stand_in.wants);

    const void *rough = STW_INTERN_LIST(finder->course->scene->state->interner, key.items, key.count);
    stw_map_value *known = STW_MAP_AT(arena, &finder->by_rough_demand, class->reach, rough);

    return known->pointer = known->pointer ? known->pointer : made;
}

static record *record_for(stw_finder *finder, const stw_class *class)
{
    stw_course *course = finder->course;
    stw_map_value *known = STW_MAP_AT(course->arena, &finder->by_demand, class->reach, class->asks);
    record *found = known->pointer = known->pointer ? known->pointer : rough_record(finder, class);

    while (found->full.count <= stw_words_for(course->sim->node_count) / 64)
        STW_PUSH(course->arena, found->full, 0);
    return found;
}

/* The first word from this one on that is not known to be full. One past the last node never is. */
static size_t skip_full_words(const uint64_t *full, size_t word)
{
    uint64_t open;

    while (!(open = ~full[word / 64] >> word % 64))
        word += 64 - word % 64;
    return word + (size_t)__builtin_ctzll(open);
}

stw_node_id stw_find_node(stw_finder *finder, const stw_class *class, stw_node_id first)
{
    stw_course *course = finder->course;
    size_t end = course->sim->node_count;
    const record *known = record_for(finder, class);

    for (size_t word = first / 64; 64 * (word = skip_full_words(known->full.items, word)) < end; word++) {
        stw_area area = {.first = (stw_node_id)(64 * word), .end = (stw_node_id)STW_MIN(64 * (word + 1), end)};
        stw_node_id node = stw_first_to_join(course, class, STW_MAX(area.first, first), area.end);

        if (node != STW_NONE)
            return node;
        if (stays_full(finder, word) && stw_first_fit(course->sim, &known->stand_in, area) == STW_NONE)
            stw_set_bit(known->full.items, word);
    }
    return STW_NONE;
}
