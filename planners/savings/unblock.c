/* The lever Unblock. A node may have several blockers, so each attempt lifts one after another until a node goes. */
#include <stdlib.h>

#include "planners/explain/blockers.h"
#include "planners/savings/ladder.h"
#include "planners/savings/lift.h"

typedef struct {
    stw_ladder *ladder;
    STW_LIST(stw_blocker) tried; /* only their subjects and causes last */
    int64_t plans_left;
    size_t fruitless;
} unblocking;

/* Null once all have been tried. */
static const stw_blocker *next_untried(const unblocking *work)
{
    STW_EACH (blocker, work->ladder->top->plan->blockers.list) {
        bool is_tried = false;

        STW_EACH (tried, work->tried)
            is_tried |= stw_is_same_blocker(tried, blocker);
        if (!is_tried)
            return blocker;
    }
    return NULL;
}

/* How many hold the node. `first` becomes the first of them. */
static size_t count_holds(const stw_plan *plan, stw_str node, const stw_blocker **first)
{
    size_t count = 0;

    STW_EACH (blocker, plan->blockers.list)
        if (bsearch(&node, blocker->nodes.items, blocker->nodes.count, sizeof node, stw_by_name) && !count++)
            *first = blocker;
    return count;
}

/* Of these nodes, the one with the fewest blockers. Null if none has any. */
static stw_str least_held(const stw_plan *plan, const stw_names *nodes)
{
    const stw_blocker *first;
    stw_str least = NULL;
    size_t fewest = SIZE_MAX;

    STW_EACH (node, *nodes) {
        size_t count = count_holds(plan, *node, &first);

        if (count && count < fewest) {
            fewest = count;
            least = *node;
        }
    }
    return least;
}

/* Plans with one more blocker lifted, and adds its row. Null if it cannot be lifted. */
static stw_alternative *lift_one_more(unblocking *work, const stw_alternative *last, const stw_footprint *before,
                                      const stw_blocker *blocker)
{
    stw_ladder *ladder = work->ladder;
    stw_alternative *alternative = stw_fork_alternative(ladder->arena, last);
    stw_saving_row row = {.lever = STW_UNBLOCK,
                          .subject = stw_format(ladder->arena, "%s %s", blocker->subject.kind, blocker->subject.key),
                          .change = stw_lift_blocker(alternative, last->plan, blocker)};

    if (!row.change) {
        stw_end_alternative(alternative);
        return NULL;
    }
    work->plans_left--;
    stw_plan_alternative(alternative);
    STW_PUSH(ladder->arena, ladder->savings->rows, stw_row_of(ladder, alternative, before, row));
    return alternative;
}

/* If lifting the blocker is not enough, this goes on with the others on one of its nodes. The rows stay only if one of
 * its nodes goes in the end, and that saves something. */
static bool attempt(unblocking *work, const stw_blocker *first)
{
    stw_ladder *ladder = work->ladder;
    size_t rows = ladder->savings->rows.count;
    stw_alternative *alternative = lift_one_more(work, ladder->top, &ladder->reached, first);
    stw_str target = alternative ? least_held(alternative->plan, &first->nodes) : NULL;

    while (alternative && !(stw_removes_any(alternative->arena, alternative->plan, &first->nodes) &&
                            stw_is_a_step_up(ladder, alternative))) {
        const stw_blocker *next = NULL;
        bool goes_on = target && work->plans_left > 0 && count_holds(alternative->plan, target, &next);
        stw_alternative *further = goes_on ? lift_one_more(work, alternative, &alternative->footprint, next) : NULL;

        stw_end_alternative(alternative);
        alternative = further;
    }
    if (!alternative) {
        ladder->savings->rows.count = rows;
        return false;
    }
    ladder->reached = alternative->footprint;
    stw_build_on(ladder, alternative);
    return true;
}

void stw_lift_blockers(stw_ladder *ladder)
{
    unblocking work = {ladder, .plans_left = ladder->top->policy.max_blockers};

    for (const stw_blocker *blocker; work.plans_left > 0 && (blocker = next_untried(&work));) {
        STW_PUSH(ladder->arena, work.tried, *blocker);
        work.fruitless += !attempt(&work, blocker);
    }
    if (work.fruitless)
        stw_add_note(ladder,
                     stw_format(ladder->arena, "no saving was found in lifting %zu%s blocker%s", work.fruitless,
                                work.fruitless < work.tried.count ? " other" : "", work.fruitless > 1 ? "s" : ""));
    if (next_untried(&work))
        stw_add_note(ladder, "some blockers were not tried: raise --max-blockers");
}
