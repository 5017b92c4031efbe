#include "planners/down/shrink.h"

#include "planners/down/evacuate.h"

#define EFFORT 12000
#define MOST_STRATEGIES 48

/* The share of a host that packing is expected to waste. */
#define MARGIN 0.01

bool stw_saves_more(const stw_course *course, const stw_course *other)
{
    double lead = stw_net_weight(&other->quota) - stw_net_weight(&course->quota);
    size_t nodes = course->sim->node_count - course->departures.count,
           other_nodes = other->sim->node_count - other->departures.count;

    if (lead > STW_LEAST_WEIGHT || lead < -STW_LEAST_WEIGHT)
        return lead > 0;
    return nodes != other_nodes && course->sim->node_count == other->sim->node_count
               ? nodes < other_nodes
               : course->moves.count < other->moves.count;
}

size_t stw_affordable_strategies(const stw_course *course, const stw_candidates *candidates)
{
    size_t work = candidates->moves + course->sim->node_count + course->scene->census->pod_count / 8;

    return STW_MAX(STW_MIN(EFFORT / work, MOST_STRATEGIES), 1);
}

/* Even strategies choose the set and then pack it; odd ones take one node at a time. */
static void run_strategy(stw_course *course, size_t number, const void *context)
{
    uint64_t seed = number / 4;
    stw_candidates ranked = stw_rank_candidates(course, context, seed);

    if (number % 2 == 0) {
        stw_mover mover = stw_mover_start(course);
        double margin = number % 4 ? 0.08 * stw_jitter(seed, 0, 1) : MARGIN;

        stw_evacuate(
            &mover, &(stw_evacuation){stw_choose_leavers(&mover, &ranked, margin), .keeps_limits = true, .seed = seed});
    }
    stw_remove_singly(course, &ranked, (number / 2 + STW_BEST_ALIGNED) % STW_FIT_COUNT, false);
}

static stw_candidates with_a_chance(stw_course *course, const stw_candidates *candidates)
{
    stw_mover mover = stw_mover_start(course);
    stw_candidates hopeful = {.max_moves = candidates->max_moves};

    STW_EACH (candidate, candidates->list) {
        if (stw_has_a_chance(&mover, candidate->node)) {
            STW_PUSH(course->arena, hopeful.list, *candidate);
            hopeful.moves += candidate->moves;
        }
    }
    return hopeful;
}

stw_course *stw_shrink(stw_course *course, const stw_candidates *candidates)
{
    stw_candidates hopeful = with_a_chance(course, candidates);

    if (!hopeful.list.count)
        return course;

    stw_course *best = stw_race(course, NULL, 0, 1, run_strategy, stw_saves_more, &hopeful);

    if (best->departures.count == hopeful.list.count)
        return best;
    return stw_race(course, best, 1, stw_affordable_strategies(course, &hopeful), run_strategy, stw_saves_more,
                    candidates);
}
