#include "planners/up/scale_up.h"

#include <math.h>

#include "kernel/base/rank.h"
#include "planners/improve/improve.h"
#include "planners/tuning.h"
#include "planners/up/admit.h"
#include "planners/up/balance.h"
#include "planners/up/recipes.h"
#include "planners/up/settle.h"

/* Adds the pods that one course has placed and the other has not, the highest priority first. */
static void rank_extra_pods(stw_arena *arena, const stw_course *course, const stw_course *other, uint32_t side,
                            stw_ranking *ranking)
{
    STW_EACH (placement, course->placements) {
        if (!other->landings[placement->pod]) {
            int64_t priority = stw_class_of(course->scene->snapshot, placement->pod)->shape->priority;

            STW_PUSH(arena, *ranking, (stw_ranked){(uint64_t)(INT32_MAX - priority), side});
        }
    }
}

/* Positive if one course has placed more pods than the other, at the highest priority where they differ. */
static int64_t lead_in_pods(const stw_course *course, const stw_course *other)
{
    stw_ranking ranking = {0};
    int64_t lead = 0;

    rank_extra_pods(course->arena, course, other, true, &ranking);
    rank_extra_pods(course->arena, other, course, false, &ranking);
    stw_rank(course->arena, &ranking);
    STW_EACH (each, ranking) {
        if (lead && each->key != each[-1].key)
            break;
        lead += each->id ? 1 : -1;
    }
    return lead;
}

/* An old node that has taken a pod cannot go, so whatever room it has left is paid for. */
static double idle_worth(const stw_course *course)
{
    const stw_simulation *sim = course->sim;
    double worth = 0;

    for (stw_node_id node = 0; node < sim->snapshot->node_count; node++)
        if (stw_has_had_a_landing(course, node))
            worth += stw_free_worth(sim, node);
    return worth;
}

static bool is_better(const stw_course *course, const stw_course *other)
{
    int64_t lead = lead_in_pods(course, other);
    double saving = stw_net_weight(&other->usage) - stw_net_weight(&course->usage);

    if (lead || fabs(saving) > STW_LEAST_WEIGHT)
        return lead ? lead > 0 : saving > 0;
    return course->scene->policy->scale_down_enabled && idle_worth(course) < idle_worth(other) - STW_LEAST_WEIGHT;
}

static bool meets_a_limit(const stw_course *course)
{
    STW_EACH_OFFERING (offering, course->scene)
        if (course->usage.offerings[offering.index].opened && stw_why_not_open(&course->usage, offering))
            return true;
    return false;
}

/* How many strategies to run in all, once the first have given this course. */
static size_t strategies_for(const stw_course *best, size_t pods)
{
    bool has_all = best->placements.count == pods;
    size_t affordable = STW_MIN(STW_STRATEGY_EFFORT / (pods + best->sim->node_count), STW_MOST_SCALE_UP_STRATEGIES);

    if (has_all && stw_net_weight(&best->usage) <= 0 && !best->scene->policy->scale_down_enabled)
        return STW_LEAST_SCALE_UP_STRATEGIES;
    return STW_MAX(affordable, STW_LEAST_SCALE_UP_STRATEGIES + (size_t)(!has_all && meets_a_limit(best)));
}

static size_t count_pods(const stw_batches *batches)
{
    size_t pods = 0;

    STW_EACH (batch, *batches)
        pods += batch->count;
    return pods;
}

static stw_course *best_of(const stw_course *start, stw_strategy *strategy, const stw_batches *batches)
{
    if (start->scene->policy->expanders.count) /* they leave one way to go */
        return stw_race(start, NULL, 0, 1, strategy, is_better, batches);

    stw_course *best = stw_race(start, NULL, 0, STW_LEAST_SCALE_UP_STRATEGIES, strategy, is_better, batches);

    return stw_race(start, best, STW_LEAST_SCALE_UP_STRATEGIES, strategies_for(best, count_pods(batches)), strategy,
                    is_better, batches);
}

static stw_course *better_of(stw_course *course, stw_course *other)
{
    return is_better(other, course) ? other : course;
}

/* Priority decides only who is left out: the pods that it chooses are packed together once more. */
static stw_course *heed_priorities(const stw_course *start, stw_course *together, const stw_batches *batches)
{
    stw_course *tiered = best_of(start, stw_place_by_priority, batches);
    stw_pod_ids chosen = {0};

    if (!is_better(tiered, together))
        return together;
    for (size_t index = start->placements.count; index < tiered->placements.count; index++)
        STW_PUSH(start->arena, chosen, tiered->placements.items[index].pod);

    stw_batches placeable = stw_gather(start->arena, start->scene->snapshot, &chosen);
    stw_course *repacked = best_of(start, stw_place_together, &placeable);

    stw_place_the_rest(repacked, batches);
    return better_of(tiered, repacked);
}

static stw_batches hopeful_batches(stw_course *course, const stw_pod_ids *homeless)
{
    stw_batches batches = stw_gather(course->arena, course->scene->snapshot, homeless);

    stw_drop_hopeless(course, &batches);
    return batches;
}

static stw_course *place_thoroughly(stw_course *course, const stw_pod_ids *homeless)
{
    stw_batches batches = hopeful_batches(course, homeless);

    if (!batches.count)
        return course;

    stw_course *best = best_of(course, stw_place_together, &batches);

    if (stw_inverts_priorities(best, &batches))
        best = heed_priorities(course, best, &batches);

    const stw_course *greedy = best;

    if (!course->scene->policy->expanders.count)
        best = stw_improve(course, best);
    if (course->scene->policy->balance_similar_node_groups)
        best = stw_balance(course, best);
    if (best != greedy)
        stw_place_the_rest(best, &batches); /* other groups may now have room under their limits */
    stw_trail_commit(best->sim);
    return best;
}

static bool differ_in_priority(const stw_batches *batches)
{
    STW_EACH (batch, *batches)
        if (batch->class->shape->priority != batches->items->class->shape->priority)
            return true;
    return false;
}

static stw_course *place_quickly(stw_course *course, const stw_pod_ids *homeless)
{
    stw_batches batches = hopeful_batches(course, homeless);
    bool balances = course->scene->policy->balance_similar_node_groups;
    stw_course *grown = balances || differ_in_priority(&batches) ? stw_course_copy(course->arena, course) : course;

    stw_place_together(grown, 0, &batches);
    if (stw_inverts_priorities(grown, &batches))
        grown = stw_race(course, grown, 0, 1, stw_place_by_priority, is_better, &batches);
    return balances ? stw_balance(course, grown) : grown;
}

stw_course *stw_scale_up(stw_course *course, const stw_pod_ids *homeless)
{
    static const stw_placers placers = {place_thoroughly, place_quickly, is_better, .is_thorough = true};

    return course->scene->gangs.list.count ? stw_admit(course, homeless, &placers) : place_thoroughly(course, homeless);
}

stw_course *stw_scale_up_quickly(stw_course *course, const stw_pod_ids *homeless)
{
    static const stw_placers placers = {place_quickly, place_quickly, is_better, .is_thorough = false};

    return course->scene->gangs.list.count ? stw_admit(course, homeless, &placers) : place_quickly(course, homeless);
}
