#include "planners/down/shrink.h"

#include "kernel/base/parallel.h"
#include "planners/down/evacuate.h"
#include "planners/down/move_cost.h"
#include "planners/down/precheck.h"
#include "planners/tuning.h"

#define CANDIDATES_A_TASK 64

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

/* Even strategies choose the set and then pack its pods, if it has any; odd ones take one node at a time. */
static void run_strategy(stw_course *course, size_t number, const void *context)
{
    uint64_t seed = number / 4;
    stw_candidates ranked = stw_rank_candidates(course, context, seed);

    if (number % 2 == 0 && ranked.moves) {
        stw_mover mover = stw_mover_start(course);
        double margin = number % 4 ? STW_CAUTIOUS_WASTE_MARGIN * stw_jitter(seed, 0, 1) : STW_WASTE_MARGIN;

        stw_evacuate(&mover, &(stw_evacuation){stw_choose_removals(&mover, &ranked, margin), .keeps_limits = true,
                                               .seed = seed});
    }
    stw_remove_singly(course, &ranked, (number / 2 + STW_BEST_ALIGNED) % STW_FIT_COUNT, false);
}

typedef struct {
    const stw_candidates *candidates;
    stw_mover **movers;    /* by worker */
    bool *passes_precheck; /* by candidate */
} screening;

static void screen_some(void *context, size_t first, size_t end, int worker)
{
    const screening *work = context;

    for (size_t index = first; index < end; index++)
        work->passes_precheck[index] =
            stw_passes_precheck(work->movers[worker], work->candidates->list.items[index].node);
}

static stw_candidates prechecked(stw_course *course, const stw_candidates *candidates)
{
    int threads = stw_threads_at_hand(stw_threads_for(course->scene));
    stw_mover mover = stw_mover_start(course);
    screening work = {candidates, STW_NEW(course->arena, stw_mover *, (size_t)threads),
                      STW_NEW(course->arena, bool, candidates->list.count)};
    stw_candidates hopeful = {.max_moves = candidates->max_moves};

    for (int worker = 0; worker < threads; worker++) {
        mover.arena = mover.vacancies.arena = worker ? course->scene->arenas[worker] : course->arena;
        work.movers[worker] = STW_COPY(mover.arena, &mover, 1);
    }
    stw_parallel_ranges(threads, candidates->list.count, CANDIDATES_A_TASK, screen_some, &work);
    STW_RESERVE(course->arena, hopeful.list, candidates->list.count);
    STW_EACH (candidate, candidates->list) {
        if (work.passes_precheck[candidate - candidates->list.items]) {
            STW_PUSH(course->arena, hopeful.list, *candidate);
            hopeful.moves += candidate->moves;
        }
    }
    return hopeful;
}

stw_course *stw_shrink(stw_course *course, const stw_candidates *candidates)
{
    stw_candidates hopeful = prechecked(course, candidates);

    if (!hopeful.list.count)
        return course;

    stw_course *best = stw_race(course, NULL, 0, 1, run_strategy, stw_saves_more, &hopeful);

    if (best->departures.count == hopeful.list.count)
        return best;
    return stw_race(course, best, 1, stw_affordable_strategies(course, &hopeful), run_strategy, stw_saves_more,
                    candidates);
}
