#include "planners/repair/rounds.h"

#include "planners/course/batches.h"
#include "planners/rehearse/rehearse.h"
#include "planners/repair/elbow_room.h"
#include "planners/repair/gang_nodes.h"
#include "planners/repair/mend.h"
#include "planners/tuning.h"

#define RUNS STW_ORDER_SORTS

static double harm_of(const stw_run *run)
{
    double harm = 0;

    STW_EACH (pod, run->stranded)
        harm += stw_bulk_of(stw_class_of(run->sim->snapshot, *pod)->asks);
    return harm;
}

/* While a draft fails, as it most likely does at first, the two worst seeds tell as much as four. */
static size_t choose_seeds(const stw_draft *draft, const stw_effort *spent, uint64_t *seeds)
{
    stw_ranked by_harm[RUNS], spare[RUNS];
    bool fails = !spent->rounds;

    for (uint32_t sort = 0; sort < RUNS; sort++) {
        by_harm[RUNS - 1 - sort] = (stw_ranked){stw_falling(draft->struggles[sort].harm), sort};
        fails |= draft->struggles[sort].harm > 0;
    }
    stw_rank_using(by_harm, RUNS, spare);
    for (size_t index = 0; index < RUNS; index++)
        seeds[index] = draft->seeds[by_harm[index].id];
    return fails && !stw_is_spent(spent) ? RUNS / 2 : RUNS;
}

static void note_run(stw_draft *draft, const stw_run *run)
{
    uint64_t seed = run->scheduler.seed;

    stw_count_run(&draft->rehearsal, draft->scene->census, &run->stranded);
    if (stw_eviction_order_of(seed) == STW_NODE_BY_NODE)
        draft->witness = seed;
    draft->struggles[seed % RUNS].harm = harm_of(run);
    if (!run->stranded.count) {
        draft->seeds[seed % RUNS] = (seed + RUNS) % STW_FIRST_FRESH_SEED;
        draft->struggles[seed % RUNS] = (stw_struggle){0};
    }
}

static bool are_clean(stw_run *const *runs, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (runs[index]->stranded.count)
            return false;
    return true;
}

stw_run *stw_run_round(stw_draft *draft, stw_effort *spent)
{
    uint64_t seeds[RUNS];
    size_t count = choose_seeds(draft, spent, seeds);
    stw_run *worst = NULL;

    spent->itinerary = draft->itinerary;
    if (spent->skips_waves)
        spent->itinerary.leavers.count = 0;
    stw_run_each(spent->arenas, &spent->itinerary, seeds, count, spent->runs);
    spent->run_count = !spent->rounds && are_clean(spent->runs, count) ? RUNS : count; /* none was mended for */
    stw_run_each(&spent->arenas[count], &spent->itinerary, &seeds[count], spent->run_count - count,
                 &spent->runs[count]);
    spent->rounds++;
    for (stw_run **run = spent->runs; run < spent->runs + spent->run_count; run++) {
        spent->steps += spent->steps_a_run = (*run)->scheduler.steps;
        note_run(draft, *run);
        if ((*run)->stranded.count && (!worst || harm_of(*run) > harm_of(worst)))
            worst = *run;
    }
    if (spent->run_count < RUNS) /* only whole rounds vouch for a draft */
        draft->rehearsal = (stw_rehearsal){0};
    return worst;
}

bool stw_is_spent(const stw_effort *spent)
{
    return spent->steps >= STW_MOST_REPAIR_STEPS || spent->rounds >= STW_MOST_REPAIR_ROUNDS;
}

bool stw_is_finished(const stw_draft *draft, const stw_effort *spent)
{
    bool is_idle = spent->rounds && !spent->runs[0]->queue.log.count; /* so no order or tie can matter */
    bool is_over = is_idle || spent->steps >= spent->allowance || stw_is_spent(spent);

    return draft->rehearsal.runs >= (is_over ? 1 : draft->is_mended ? STW_ENOUGH_RUNS_IF_MENDED : STW_ENOUGH_RUNS);
}

/* Some pods strand however many nodes come, such as one that must join another which always lands on a full node. If
 * mending has long done nothing for this run, this takes it all back, and returns true. */
static bool give_up_if_futile(stw_draft *draft, const stw_run *run)
{
    stw_struggle *struggle = &draft->struggles[run->scheduler.seed % RUNS];

    if (struggle->before && harm_of(run) >= struggle->least_harm) {
        if (++struggle->stalls < STW_MOST_STALLS)
            return false;
        *draft = stw_draft_copy(struggle->before);
        *struggle = (stw_struggle){0};
        return true;
    }

    stw_draft before = stw_draft_copy(draft);

    *struggle = (stw_struggle){harm_of(run), harm_of(run), 0, STW_COPY(draft->arena, &before, 1)};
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

/* Where the steps will not last for enough clean runs, rare failures go unseen. A few more nodes make up for that. */
static void pad_if_unsure(stw_draft *draft, const stw_effort *spent)
{
    uint64_t needed = spent->steps_a_run * STW_ENOUGH_RUNS;

    if (!draft->is_mended || draft->is_padded || needed <= spent->allowance ||
        spent->steps < spent->allowance * STW_SETTLING_SHARE)
        return;
    draft->is_padded = true;
    if (stw_pad(draft))
        draft->rehearsal = (stw_rehearsal){0};
}

static void set_stride(stw_draft *draft, const stw_effort *spent, const stw_run *worst)
{
    double last_harm = draft->struggles[worst->scheduler.seed % RUNS].least_harm;
    bool was_hurried = draft->is_hurried;

    draft->is_hurried = spent->steps >= spent->allowance;
    if (last_harm == 0 || draft->is_hurried != was_hurried)
        draft->stride = 1;
    else if (2 * harm_of(worst) > last_harm)
        draft->stride = STW_MIN(2 * draft->stride, STW_LONGEST_STRIDE);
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
