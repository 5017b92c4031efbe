#include "planners/down/shrink.h"

#include "planners/down/evacuate.h"
#include "planners/down/move_cost.h"
#include "planners/down/screen.h"
#include "planners/tuning.h"

bool stw_saves_more(const stw_course *course, const stw_course *other)
{
    double lead = stw_outlay_of(other) - stw_outlay_of(course);
    size_t nodes = course->sim->node_count - course->departures.count,
           other_nodes = other->sim->node_count - other->departures.count;

    if (lead > STW_LEAST_WEIGHT || lead < -STW_LEAST_WEIGHT)
        return lead > 0;
    return nodes != other_nodes && course->sim->node_count == other->sim->node_count
               ? nodes < other_nodes
               : course->moves.count < other->moves.count;
}

size_t stw_work_of_a_strategy(const stw_course *course, const stw_candidates *candidates)
{
    return candidates->moves + course->sim->node_count + course->scene->census->pod_count / STW_PODS_COPIED_PER_MOVE;
}

size_t stw_affordable_strategies(const stw_course *course, const stw_candidates *candidates)
{
    return STW_MAX(
        STW_MIN(STW_STRATEGY_EFFORT / stw_work_of_a_strategy(course, candidates), STW_MOST_SCALE_DOWN_STRATEGIES), 1);
}

typedef struct {
    const stw_course *start;
    const stw_candidates *candidates;
} outset;

static void remove_together(stw_course *course, const stw_course *start, const stw_candidates *ranked, double margin,
                            uint64_t seed)
{
    stw_mover mover = stw_mover_start(course);
    stw_accounts book = stw_open_accounts(&mover, ranked, margin);
    stw_evacuation order = {stw_choose_removals(&book, ranked), .keeps_limits = true, .seed = seed};
    stw_tranches tranches = stw_cut_into_tranches(&book, ranked, &order.nodes);

    if (tranches.count)
        stw_evacuate_in_tranches(&mover, &order, &tranches, start);
    else
        stw_evacuate(&mover, &order);
}

/* Even strategies choose the set and then pack its pods, if it has any; odd ones take one node at a time. */
static void run_strategy(stw_course *course, size_t number, const void *context)
{
    const outset *from = context;
    uint64_t seed = number / 4;
    stw_candidates ranked = stw_rank_candidates(course, from->candidates, seed);

    if (number % 2 == 0 && ranked.moves)
        remove_together(course, from->start, &ranked,
                        number % 4 ? STW_CAUTIOUS_WASTE_MARGIN * stw_jitter(seed, 0, 1) : STW_WASTE_MARGIN, seed);
    stw_remove_singly(course, &ranked, (number / 2 + STW_BEST_ALIGNED) % STW_FIT_COUNT, false);
}

stw_course *stw_shrink(stw_course *course, const stw_candidates *candidates)
{
    stw_candidates hopeful = stw_screen(course, candidates);

    if (!hopeful.list.count)
        return course;

    stw_course *best = stw_race(course, NULL, 0, 1, run_strategy, stw_saves_more, &(outset){course, &hopeful});

    if (best->departures.count == hopeful.list.count)
        return best;
    return stw_race(course, best, 1, stw_affordable_strategies(course, &hopeful), run_strategy, stw_saves_more,
                    &(outset){course, candidates});
}
