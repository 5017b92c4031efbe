#include "kernel/scheduler/tolls.h"

#include "kernel/scheduler/feasible.h"

/* Past so many pairs of a demand and a priority, all are forgotten. */
#define MOST_KINDS 256

struct stw_toll_word {
    uint64_t known, barren;
    uint32_t version; /* the board's, when those were right */
    stw_toll *tolls;  /* of the known places that are not barren; made on first use */
};

typedef struct stw_tolls {
    stw_arena *arena;
    stw_map by_kind;
    int32_t *lowest_counted;    /* by counter: the lowest priority among its classes */
    int32_t lowest_terminating; /* the same among those that a spread may miscount */
} stw_tolls;

static stw_tolls *start_tolls(stw_arena *arena, const stw_snapshot *snapshot)
{
    stw_tolls *all = STW_NEW(arena, stw_tolls, 1);

    *all = (stw_tolls){stw_arena_child(arena), .lowest_counted = STW_NEW(arena, int32_t, snapshot->counters.count),
                       INT32_MAX};
    all->arena->is_large = false;
    for (size_t counter = 0; counter < snapshot->counters.count; counter++)
        all->lowest_counted[counter] = INT32_MAX;
    STW_EACH (class, snapshot->classes) {
        STW_EACH (counter, class->counted_in)
            all->lowest_counted[*counter] = STW_MIN(all->lowest_counted[*counter], class->shape->priority);
        if (class->details->deleted != STW_NO_TIME)
            all->lowest_terminating = STW_MIN(all->lowest_terminating, class->shape->priority);
    }
    return all;
}

static bool only_room_decides(const stw_tolls *all, const stw_class *class)
{
    const stw_constraints *constraints = class->constraints;
    int32_t lowest = INT32_MAX;

    STW_EACH (conflict, constraints->conflicts)
        lowest = STW_MIN(lowest, all->lowest_counted[conflict->counter]);
    STW_EACH (counter, constraints->affinity_counters)
        lowest = STW_MIN(lowest, all->lowest_counted[*counter]);
    STW_EACH (rule, constraints->spreads) {
        if (!stw_size(rule->selector))
            return false;
        lowest = STW_MIN(lowest, STW_MIN(all->lowest_counted[rule->pods], all->lowest_terminating));
    }
    return lowest >= class->shape->priority && !(class->filters & ~STW_COUNTING_FILTERS);
}

stw_toll_word *stw_tolls_for(stw_hunt *hunt)
{
    stw_scheduler *scheduler = hunt->scheduler;

    if (!scheduler->tolls)
        scheduler->tolls = start_tolls(scheduler->arena, hunt->sim->snapshot);
    if (scheduler->nominees.count || !only_room_decides(scheduler->tolls, hunt->class))
        return NULL;
    if (scheduler->tolls->by_kind.count > MOST_KINDS)
        stw_forget_tolls(scheduler);

    stw_arena *arena = scheduler->tolls->arena;
    stw_map_value *known =
        STW_MAP_AT(arena, &scheduler->tolls->by_kind, hunt->class->asks, hunt->class->shape->priority);

    if (!known->pointer)
        known->pointer = STW_NEW(arena, stw_toll_word, scheduler->board->words);
    return known->pointer;
}

uint64_t stw_barren_places(const stw_board *board, stw_toll_word *tolls, size_t word)
{
    stw_toll_word *kept = &tolls[word];

    STW_EACH_BIT (place, kept->version == board->versions[word] ? 0 : kept->known, 64 * word)
        if (board->changed_in[place] > kept->version)
            kept->known &= ~stw_bit(place);
    kept->version = board->versions[word];
    return kept->barren &= kept->known;
}

stw_toll stw_toll_at(stw_hunt *hunt, stw_toll_word *tolls, size_t place)
{
    stw_toll_word *kept = &tolls[place / 64];

    if (kept->known & stw_bit(place))
        return kept->barren & stw_bit(place) ? (stw_toll){0} : kept->tolls[place % 64];

    stw_toll toll = stw_find_victims(hunt, hunt->scheduler->board->nodes[place]);

    kept->known |= stw_bit(place);
    if (!toll.victims) {
        kept->barren |= stw_bit(place);
        return toll;
    }
    if (!kept->tolls)
        kept->tolls = STW_NEW(hunt->scheduler->tolls->arena, stw_toll, 64);
    return kept->tolls[place % 64] = toll;
}

void stw_forget_tolls(stw_scheduler *scheduler)
{
    if (!scheduler->tolls)
        return;
    stw_arena_rewind(scheduler->tolls->arena);
    scheduler->tolls->by_kind = (stw_map){0};
}
