#include "planners/repair/turns.h"

#include "planners/repair/arrange.h"
#include "planners/repair/elbow_room.h"
#include "planners/repair/gang_nodes.h"
#include "planners/repair/mend.h"
#include "planners/tuning.h"

/* Some pods strand however many nodes come, such as one that must join another which always lands on a full node. If
 * mending has long done nothing for this run, this takes it all back, and returns true. */
static bool give_up_if_futile(stw_draft *draft, const stw_run *run)
{
    stw_struggle *struggle = &draft->struggles[run->scheduler.seed % STW_ORDER_SORTS];

    if (struggle->before && stw_harm_of(run) >= struggle->least_harm) {
        if (++struggle->stalls < STW_MOST_STALLS)
            return false;
        *draft = stw_draft_copy(struggle->before);
        *struggle = (stw_struggle){0};
        return true;
    }

    stw_draft before = stw_draft_copy(draft);

    *struggle = (stw_struggle){stw_harm_of(run), stw_harm_of(run), 0, STW_COPY(draft->arena, &before, 1)};
    return false;
}

void stw_mend(stw_draft *draft, stw_run *worst)
{
    bool may_add = worst->owed || draft->order->adds_for_moves, is_futile = may_add && give_up_if_futile(draft, worst);

    if (worst->owed && (is_futile || !stw_mend_stages(draft, worst)) && !stw_keep_for_unplaced(draft, worst, is_futile))
        stw_excuse_unplaced(draft, worst);
    if (!worst->owed && (is_futile || !stw_mend_waves(draft, worst)))
        stw_keep_homes(draft, worst);
    draft->is_mended = true;
    draft->rehearsal = (stw_rehearsal){0};
}

/* Whether the steps will not last for enough clean runs, and it is time to make up for that with a margin. */
static bool must_settle(const stw_draft *draft, const stw_effort *spent)
{
    double share = draft->order->adds_for_moves ? STW_SETTLING_SHARE : STW_EARLY_SETTLING_SHARE;

    return spent->steps_a_run * STW_ENOUGH_RUNS > spent->allowance && spent->steps >= spent->allowance * share;
}

/* A few more nodes stand against the rare failures that have gone unseen. */
static void pad_if_unsure(stw_draft *draft, const stw_effort *spent)
{
    if (!draft->is_mended || draft->is_padded || !must_settle(draft, spent))
        return;
    draft->is_padded = true;
    if (stw_pad(draft))
        draft->rehearsal = (stw_rehearsal){0};
}

static void set_stride(stw_draft *draft, const stw_effort *spent, const stw_run *worst)
{
    const stw_struggle *struggle = &draft->struggles[worst->scheduler.seed % STW_ORDER_SORTS];
    double last_harm = struggle->least_harm;
    bool was_hurried = draft->is_hurried;

    draft->is_hurried = spent->steps >= spent->allowance || struggle->stalls >= STW_PATIENT_STALLS;
    if (last_harm == 0 || draft->is_hurried != was_hurried)
        draft->stride = 1;
    else if (2 * stw_harm_of(worst) > last_harm)
        draft->stride = STW_MIN(2 * draft->stride, STW_LONGEST_STRIDE);
}

/* A wave's runs cannot be taken up, and each mending for them helps less than the last. So where there are steps for
 * few, one mending goes much further than the run asks, and new seeds judge it. */
static void mend_waves_boldly(stw_draft *draft, stw_run *worst)
{
    stw_itinerary before = stw_itinerary_copy(draft->arena, &draft->itinerary);
    double margin = 1 << draft->bold_mendings++;

    if (!draft->has_tiers) {
        stw_arrange_waves(draft);
        margin = draft->order->adds_for_moves; /* the run alone keeps more nodes than those waves need */
    }
    stw_mend(draft, worst);
    stw_pad_alike(draft, &before, margin);
    for (size_t sort = 0; sort < STW_ORDER_SORTS; sort++)
        if (draft->struggles[sort].harm > 0)
            stw_take_next_seed(draft, sort);
    draft->is_doubtful = true;
    draft->is_padded |= !draft->order->adds_for_moves; /* its new nodes of every sort still need their margin */
}

static bool must_be_bold(const stw_draft *draft, const stw_effort *spent, const stw_run *worst)
{
    return must_settle(draft, spent) && !worst->owed && !draft->order->is_drain &&
           draft->bold_mendings < STW_MOST_BOLD_MENDINGS;
}

void stw_take_turn(stw_draft *draft, stw_effort *spent)
{
    stw_run *worst = stw_run_round(draft, spent);

    if (stw_is_spent(spent))
        return;
    if (!worst) {
        pad_if_unsure(draft, spent);
        if (stw_is_finished(draft, spent) && !draft->is_padded && stw_pad_elbow_room(draft))
            draft->rehearsal = (stw_rehearsal){0};
        return;
    }
    if (must_be_bold(draft, spent, worst)) {
        mend_waves_boldly(draft, worst);
        return;
    }

    /* A bulky pod that takes another's node leaves its own empty. Nodes for moves stay empty until the waves, and those
     * of a gang until it has them all. */
    bool may_drop = spent->skips_waves && stw_may_thin_out(draft) && !draft->order->adds_for_moves &&
                    spent->rounds < STW_ROUNDS_THAT_DROP && !stw_strands_a_gang(draft, worst);
    size_t excused = draft->excused, *idle = may_drop ? stw_count_idle(draft, spent->runs, spent->run_count) : NULL;

    set_stride(draft, spent, worst);
    stw_mend(draft, worst);
    if (idle && draft->excused == excused)
        stw_drop_arrivals(draft, idle);
}
