/* --consolidate: choose the nodes that are worth replacing, top up the others, and scale up for the rest. */
#include <math.h>

#include "planners/down/evacuate.h"
#include "planners/down/move_cost.h"
#include "planners/down/replacements.h"
#include "planners/down/shrink.h"
#include "planners/tuning.h"

typedef struct {
    const stw_candidates *candidates;
    stw_trades trades;
} prospects;

enum {
    AS_TRADED,
    ONLY_SHRINKING, /* in later turns, only replacing single nodes */
    TOWARD_MIX      /* and one more recipe for each further kept share */
};

static void run_strategy(stw_course *course, size_t number, const void *context)
{
    static const double kept_shares[] = {STW_KEPT_SHARES};
    const prospects *known = context;
    size_t recipes = TOWARD_MIX + STW_COUNT_OF(kept_shares), recipe = number % recipes;
    uint64_t seed = number / recipes;

    if (number == ONLY_SHRINKING) {
        *course = *stw_shrink(course, known->candidates);
        return;
    }

    stw_candidates ranked = stw_rank_candidates(course, known->candidates, seed);

    if (recipe != ONLY_SHRINKING) {
        stw_mover mover = stw_mover_start(course);
        stw_node_ids replaced =
            recipe == AS_TRADED
                ? stw_replace_as_traded(course, &ranked, &known->trades, STW_TRADE_ROUNDING * stw_jitter(seed, 0, 1))
                : stw_replace_toward_mix(course, &ranked, kept_shares[recipe - TOWARD_MIX]);

        stw_evacuate(&mover, &(stw_evacuation){replaced, .may_open = true, .keeps_limits = true,
                                               .hopes_for_levels = seed % 2, .seed = seed});
    }
    stw_remove_singly(course, &ranked, STW_BEST_ALIGNED, true);
}

typedef struct {
    double price; /* of those that have one */
    double weight;
} bill;

static void add_to_bill(bill *sum, const stw_offering *offering)
{
    sum->price += isnan(offering->price) ? 0 : offering->price;
    sum->weight += offering->weight;
}

static bill added_for_moves(const stw_course *course)
{
    size_t first = course->scene->census->node_count;
    bill added = {0};

    STW_EACH (placement, course->placements)
        first = STW_MAX(first, (size_t)placement->node + 1);
    for (size_t node = first; node < course->sim->node_count; node++)
        add_to_bill(&added, stw_offering_at(course->scene, stw_offering_in(course, (stw_node_id)node)));
    return added;
}

static bill removed_by(const stw_course *course)
{
    bill removed = {0};

    STW_EACH (departure, course->departures)
        add_to_bill(&removed, stw_offering_of(course->scene, departure->node));
    return removed;
}

size_t stw_moves_worth_making(const stw_course *course)
{
    double saving = removed_by(course).weight - added_for_moves(course).weight;

    if (!course->scene->policy->move_cost ||
        saving >= STW_LEAST_SAVING_OF_AN_UPHEAVAL * (stw_weight_after(course) + saving))
        return SIZE_MAX;
    return (size_t)(STW_UPHEAVAL_SHARE * (double)course->scene->census->pod_count);
}

/* Whether the nodes added for moves cost less than those removed, by real prices alone. Where only some groups have a
 * price, the weights could hide that the known costs rise. */
static bool pays_in_money(const stw_course *course)
{
    double added = added_for_moves(course).price;

    return added == 0 || added < removed_by(course).price - STW_LEAST_WEIGHT;
}

/* Repair may have kept a node whose room in its NodePool has gone to a new one. */
static bool keeps_pool_limits(const stw_course *course)
{
    for (stw_group_id id = 0; id < course->scene->groups.list.count; id++)
        if (stw_passed_pool_limit(&course->usage, id))
            return false;
    return true;
}

bool stw_consolidates_better(const stw_course *course, const stw_course *other)
{
    bool adds_more = course->sim->node_count > other->sim->node_count;

    return stw_saves_more(course, other) && pays_in_money(course) && keeps_pool_limits(course) &&
           course->moves.count <= stw_moves_worth_making(course) &&
           (!adds_more || stw_outlay_of(course) < stw_outlay_of(other) - STW_LEAST_WEIGHT);
}

/* Then sums of room do not tell the whole story. */
static bool falls_short(const stw_course *start, const stw_course *best, const stw_trades *trades)
{
    return trades->gain - (stw_outlay_of(start) - stw_outlay_of(best)) > STW_TRADE_SHORTFALL * stw_weight_after(best);
}

stw_course *stw_consolidate(stw_course *course, stw_course *best, const stw_candidates *candidates)
{
    if (!candidates->list.count)
        return best;

    prospects known = {candidates, stw_weigh_trades(course, candidates)};
    size_t count = STW_MAX(stw_affordable_strategies(course, candidates), TOWARD_MIX);

    best = stw_race(course, best, 0, count, run_strategy, stw_consolidates_better, &known);
    if (count == TOWARD_MIX && falls_short(course, best, &known.trades))
        best = stw_race(course, best, count, count + 1, run_strategy, stw_consolidates_better, &known);
    return stw_revise(course, stw_exchange_nodes(course, best, candidates), candidates);
}
