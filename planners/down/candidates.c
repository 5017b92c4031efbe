#include "planners/down/candidates.h"

#include "kernel/simulation/prefetch.h"
#include "planners/course/batches.h"
#include "planners/down/move_cost.h"
#include "planners/down/waves.h"
#include "planners/scene/drain_rules.h"
#include "planners/tuning.h"

stw_candidate stw_size_up(stw_arena *arena, const stw_course *course, stw_node_id node)
{
    const stw_offering *offering = stw_offering_of(course->scene, node);
    stw_candidate candidate = {node, .weight = (offering ? offering->weight : 0) + STW_LEAST_WEIGHT};

    stw_prefetch_residents(course->scene->snapshot, node);
    STW_EACH_POD_ON (pod, course->sim, node) {
        if (stw_drainability_of(course->scene, pod) == STW_MOVES) {
            const stw_class *class = stw_class_of(course->scene->snapshot, pod);

            candidate.moves++;
            candidate.bulk += stw_bulk_of(class->holds);
            stw_load_freight(arena, course->scene->snapshot, &candidate.freight, class);
        }
    }
    stw_list_budgets(arena, course->scene, course->sim, node, &candidate.budgets);
    return candidate;
}

void stw_add_candidate(const stw_course *course, stw_candidates *candidates, stw_candidate candidate)
{
    candidates->moves += candidate.moves;
    STW_PUSH(course->arena, candidates->list, candidate);
}

stw_candidates stw_rank_candidates(const stw_course *course, const stw_candidates *candidates, uint64_t seed)
{
    const stw_simulation *sim = course->sim;
    stw_candidates ranked = {.max_moves = candidates->max_moves, .moves = candidates->moves};
    stw_ranking ranking = {0};

    STW_RESERVE(course->arena, ranking, 2 * candidates->list.count);
    for (uint32_t index = 0; index < candidates->list.count; index++) {
        const stw_candidate *each = &candidates->list.items[index];
        double room =
            stw_worth(STW_MAX(sim->free[STW_CPU][each->node], 0), STW_MAX(sim->free[STW_MEMORY][each->node], 0), 0);
        double burden =
            candidates->max_moves < candidates->moves ? each->moves : each->bulk + STW_FREE_ROOM_BURDEN * room;

        STW_PUSH(
            course->arena, ranking,
            (stw_ranked){stw_rising(burden / each->weight * stw_jitter(seed, index, STW_NODE_RANK_JITTER)), index});
    }
    stw_rank(course->arena, &ranking);
    STW_RESERVE(course->arena, ranked.list, ranking.count);
    STW_EACH (each, ranking)
        STW_PUSH(course->arena, ranked.list, candidates->list.items[each->id]);
    return ranked;
}

bool stw_has_taken_pods(const stw_course *course, stw_node_id node)
{
    /* Pods that land join the front of a node's list. */
    STW_EACH_POD_ON (pod, course->sim, node) {
        if (!course->landings[pod])
            break;
        if (stw_drainability_on(course->scene, pod, node) == STW_MOVES)
            return true;
    }
    return false;
}

static void anchor(stw_mover *mover, stw_node_id node)
{
    if (node < mover->course->scene->census->node_count && stw_has_bit(mover->hosts, node))
        stw_set_bit(mover->anchors, node);
}

static bool may_go(const stw_course *course, const stw_candidates *candidates, const stw_candidate *candidate)
{
    return stw_is_present(course->sim, candidate->node) &&
           course->moves.count + candidate->moves <= candidates->max_moves &&
           !stw_has_taken_pods(course, candidate->node) && !stw_why_not_remove(&course->usage, candidate->node);
}

void stw_remove_singly(stw_course *course, const stw_candidates *ranked, stw_fit_choice choice, bool may_open)
{
    stw_mover mover = stw_mover_start(course);

    STW_RESERVE(course->arena, course->departures, ranked->list.count);
    mover.choice = choice;
    mover.may_open = may_open;
    mover.anchors = STW_COPY(course->arena, mover.hosts, stw_words_for(course->scene->census->node_count + 1));
    STW_EACH (candidate, ranked->list)
        if (may_go(course, ranked, candidate))
            stw_clear_bit(mover.anchors, candidate->node);
    STW_EACH (candidate, ranked->list) {
        stw_trail_commit(course->sim);

        stw_checkpoint before = stw_course_mark(course);
        double break_even =
            may_open ? stw_net_weight(&course->usage) - stw_weight_of_drain(course, candidate->node) : 0;

        if (!may_go(course, ranked, candidate) || !stw_drain_node(&mover, candidate->node))
            anchor(&mover, candidate->node);
        else if (course->sim->node_count > before.nodes &&
                 stw_net_weight(&course->usage) > break_even - STW_LEAST_WEIGHT)
            stw_course_undo(course, before);
        for (size_t index = before.moves; index < course->moves.count; index++)
            anchor(&mover, course->moves.items[index].node);
    }
}
