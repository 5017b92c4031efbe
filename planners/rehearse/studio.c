#include "planners/rehearse/studio.h"

#include "planners/rehearse/pauses.h"

/* Only a new run frees the memory of those before it. */
#define MOST_TAKEUPS 16

stw_studio *stw_open_studios(stw_arena *arena, size_t count)
{
    stw_studio *studios = STW_NEW(arena, stw_studio, count);

    for (size_t index = 0; index < count; index++)
        studios[index].arena = stw_arena_child(arena);
    return studios;
}

static size_t count_common(const stw_arrivals *one, const stw_arrivals *other)
{
    size_t count = 0;

    while (count < one->count && count < other->count && one->items[count].template == other->items[count].template &&
           one->items[count].stage == other->items[count].stage)
        count++;
    return count;
}

static bool lies_between_stages(const stw_arrivals *arrivals, size_t index)
{
    return !index || index == arrivals->count || arrivals->items[index - 1].stage != arrivals->items[index].stage;
}

/* The nodes that are to go are cordoned first of all, so runs that differ in those have nothing in common. */
static const stw_pause *last_common_pause(const stw_studio *studio, const stw_itinerary *itinerary, uint64_t seed)
{
    const stw_run *run = studio->run;
    size_t closed_bytes = stw_words_for(itinerary->scene->census->node_count) * sizeof *itinerary->closed;

    if (!run || run->scheduler.seed != seed || studio->takeups == MOST_TAKEUPS ||
        memcmp(run->scheduler.closed, itinerary->closed, closed_bytes) != 0)
        return NULL;

    size_t common = count_common(&run->arrived, &itinerary->arrivals);
    const stw_pause *last = NULL;

    STW_EACH (pause, run->pauses)
        if (pause->arrived <= common && lies_between_stages(&itinerary->arrivals, pause->arrived))
            last = pause;
    return last;
}

uint64_t stw_steps_in_common(const stw_studio *studio, const stw_itinerary *itinerary, uint64_t seed)
{
    const stw_pause *pause = last_common_pause(studio, itinerary, seed);

    return pause ? pause->steps : 0;
}

stw_run *stw_take_up(stw_studio *studio, const stw_itinerary *itinerary, uint64_t seed)
{
    const stw_pause *pause = last_common_pause(studio, itinerary, seed);

    if (pause) {
        studio->spared_steps = pause->steps;
        studio->takeups++;
        stw_run_back_to(studio->run, pause);
        studio->run->itinerary = itinerary;
    } else {
        stw_arena_rewind(studio->arena);
        *studio = (stw_studio){studio->arena, .run = stw_run_start(studio->arena, itinerary, seed)};
        stw_run_old_nodes(studio->run);
    }
    return studio->run;
}
