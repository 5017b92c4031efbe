#include "planners/repair/harden.h"

#include "planners/course/batches.h"
#include "planners/down/move_cost.h"
#include "planners/repair/arrange.h"
#include "planners/repair/elbow_room.h"
#include "planners/repair/turns.h"
#include "planners/tuning.h"

static bool is_better(const stw_draft *draft, const stw_draft *other)
{
    if (draft->excused != other->excused)
        return draft->excused < other->excused;
    return stw_weight_of_draft(draft) < stw_weight_of_draft(other) - STW_LEAST_WEIGHT;
}

/* Mending only makes a draft worse, so the best one has each turn, and the first to finish wins. */
static stw_draft race(stw_draft *drafts, size_t count, stw_effort *spent)
{
    for (stw_draft *best = drafts;; stw_take_turn(best, spent)) {
        for (stw_draft *each = drafts; each < drafts + count && spent->steps < spent->allowance * STW_SETTLING_SHARE;
             each++)
            best = is_better(each, best) || (each < best && !is_better(best, each)) ? each : best;
        if (stw_is_finished(best, spent))
            return *best;
    }
}

static stw_draft rearranged(const stw_draft *draft, const stw_course *exact,
                            uint64_t (*arrange)(stw_draft *, stw_studio *), stw_effort *spent)
{
    stw_draft other = stw_draft_without_arrivals(draft);

    spent->steps += arrange(&other, spent->studios);
    for (size_t index = draft->order->nodes_for_placements; index < exact->added.count; index++)
        if (!exact->added.items[index].is_prepaid)
            stw_add_arrival(&other, stw_offering_in(exact, (stw_node_id)(draft->scene->census->node_count + index)),
                            STW_MOST_STAGES);
    return other;
}

/* Whether full stages would leave some pending pods too few hosts. */
static bool needs_many_hosts(const stw_draft *draft, const stw_course *exact)
{
    const stw_snapshot *snapshot = draft->scene->snapshot;
    stw_batches batches = stw_gather(draft->arena, snapshot, &draft->itinerary.homeless);

    STW_EACH (batch, batches)
        if (stw_is_follower(snapshot, batch->class) ||
            (stw_must_be_apart(snapshot, batch->class) &&
             (size_t)batch->count * STW_NODES_PER_POD_APART > exact->added.count))
            return true;
    return false;
}

/* An arrangement takes only a share of each packing, and so may leave room in a NodePool that had to be full. */
static void enter(stw_draft *drafts, size_t *count, stw_draft rival)
{
    if (stw_all_launches_have_a_cause(&rival.usage))
        drafts[(*count)++] = rival;
}

/* The exact course's nodes stand if they hold as they are. Else they race against the two other arrangements or, where
 * runs are too dear for that, give way to the likelier one. */
static void harden_stages(stw_draft *draft, const stw_course *exact, stw_effort *spent)
{
    stw_run *worst = NULL;

    while (!worst && !stw_is_finished(draft, spent))
        worst = stw_run_round(draft, spent);
    if (!worst || stw_is_spent(spent))
        return;

    bool races = spent->steps_a_run * STW_RUNS_FOR_A_RACE <= spent->allowance;
    bool keeps_room = !races && needs_many_hosts(draft, exact);
    stw_draft drafts[3] = {stw_draft_copy(draft)};
    size_t count = 1;

    stw_mend(&drafts[0], worst); /* now, since the arrangements' runs take the place of that one */
    if (races || keeps_room)
        enter(drafts, &count, rearranged(draft, exact, stw_arrange_one_stage, spent));
    if (!keeps_room)
        enter(drafts, &count, rearranged(draft, exact, stw_arrange_many_stages, spent));
    *draft = races || count == 1 ? race(drafts, count, spent) : race(&drafts[1], 1, spent);
}

/* Mending only makes a draft dearer. */
static bool is_outdone(const stw_draft *draft)
{
    const stw_course *rival = draft->order->rival;

    if (!rival)
        return false;

    double outlay = stw_weight_of_draft(draft);

    STW_EACH (leaver, draft->itinerary.leavers)
        outlay += stw_weight_of_drain(draft->order->start, leaver->node);
    return outlay > stw_outlay_of(rival) + STW_LEAST_WEIGHT;
}

/* Frees all runs but the witness, which it returns if that is of the draft as it stands. */
static stw_run *keep_only_witness(const stw_draft *draft, const stw_effort *spent)
{
    bool is_current = draft->rehearsal.runs && draft->witness_round == spent->rounds;
    stw_run *witness = is_current ? spent->studios[draft->witness % STW_ORDER_SORTS].run : NULL;

    for (const stw_studio *studio = spent->studios; studio < spent->studios + STW_ORDER_SORTS; studio++)
        if (studio->run != witness)
            stw_arena_release(studio->arena);
    if (witness)
        witness->itinerary = &draft->itinerary;
    return witness;
}

bool stw_harden(stw_draft *draft, const stw_course *exact, stw_run **witness)
{
    stw_effort spent = {stw_open_studios(draft->arena, STW_ORDER_SORTS), .skips_waves = true};
    bool has_waves = draft->itinerary.leavers.count > 0;
    uint64_t allowance = STW_REPAIR_STEPS;

    spent.allowance = has_waves ? allowance / 2 : allowance;
    if (draft->itinerary.homeless.count)
        harden_stages(draft, exact, &spent);
    spent.allowance = allowance;
    spent.skips_waves = false;
    if (has_waves) {
        draft->rehearsal = (stw_rehearsal){0};
        draft->is_mended = draft->is_padded = false;
    }
    while (!stw_is_finished(draft, &spent) && !is_outdone(draft))
        stw_take_turn(draft, &spent);
    stw_arena_release(draft->scratch);
    *witness = keep_only_witness(draft, &spent);
    return !is_outdone(draft);
}
