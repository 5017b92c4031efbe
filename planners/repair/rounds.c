#include "planners/repair/rounds.h"

#include "planners/course/batches.h"
#include "planners/rehearse/rehearse.h"
#include "planners/tuning.h"

#define RUNS STW_ORDER_SORTS

double stw_harm_of(const stw_run *run)
{
    double harm = 0;

    STW_EACH (pod, run->stranded)
        harm += stw_bulk_of(stw_class_of(run->sim->snapshot, *pod)->asks);
    return harm;
}

/* The seeds that failed come first, and the worst of them first of all. Returns how many those are. */
static size_t line_up_seeds(const stw_draft *draft, uint64_t *seeds)
{
    stw_ranked by_harm[RUNS], spare[RUNS];
    size_t failed = 0;

    for (uint32_t sort = 0; sort < RUNS; sort++) {
        by_harm[RUNS - 1 - sort] = (stw_ranked){stw_falling(draft->struggles[sort].harm), sort};
        failed += draft->struggles[sort].harm > 0;
    }
    stw_rank_using(by_harm, RUNS, spare);
    for (size_t index = 0; index < RUNS; index++)
        seeds[index] = draft->seeds[by_harm[index].id];
    return failed;
}

/* Seeds that failed are tried again alone if that is cheap. Else the two worst tell as much as four. */
static size_t count_retries(const stw_effort *spent, const uint64_t *seeds, size_t failed)
{
    uint64_t spared = stw_steps_in_common(&spent->studios[seeds[0] % RUNS], &spent->itinerary, seeds[0]);

    return 2 * spared > spent->steps_a_run ? failed : RUNS / 2;
}

void stw_take_next_seed(stw_draft *draft, size_t sort)
{
    draft->seeds[sort] = (draft->seeds[sort] + RUNS) % STW_FIRST_FRESH_SEED;
    draft->struggles[sort] = (stw_struggle){0};
}

static void note_run(stw_draft *draft, const stw_effort *spent, const stw_run *run)
{
    uint64_t seed = run->scheduler.seed;

    stw_count_run(&draft->rehearsal, draft->scene->census, &run->stranded);
    if (stw_eviction_order_of(seed) == STW_NODE_BY_NODE) {
        draft->witness = seed;
        draft->witness_round = spent->rounds;
    }
    draft->struggles[seed % RUNS].harm = stw_harm_of(run);
    if (!run->stranded.count)
        stw_take_next_seed(draft, seed % RUNS);
}

static bool are_clean(stw_run *const *runs, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (runs[index]->stranded.count)
            return false;
    return true;
}

static void add_runs(stw_effort *spent, const uint64_t *seeds, size_t count)
{
    stw_run_each(spent->studios, &spent->itinerary, &seeds[spent->run_count], count, &spent->runs[spent->run_count]);
    spent->run_count += count;
}

stw_run *stw_run_round(stw_draft *draft, stw_effort *spent)
{
    uint64_t seeds[RUNS];
    bool is_last = stw_is_spent(spent);
    size_t failed = line_up_seeds(draft, seeds);
    bool is_retry = failed && !is_last;
    stw_run *worst = NULL;

    spent->itinerary = draft->itinerary;
    if (spent->skips_waves)
        spent->itinerary.leavers.count = 0;
    spent->run_count = 0;
    if (is_retry)
        add_runs(spent, seeds, count_retries(spent, seeds, failed));
    else if (draft->is_doubtful && !is_last)
        add_runs(spent, seeds, RUNS / 2);
    if (!is_retry && are_clean(spent->runs, spent->run_count))
        add_runs(spent, seeds, RUNS - spent->run_count);
    draft->is_doubtful = false;
    spent->is_idle = !spent->runs[0]->queue.log.count;
    spent->rounds++;
    for (stw_run **run = spent->runs; run < spent->runs + spent->run_count; run++) {
        spent->steps += stw_steps_taken(&spent->studios[(*run)->scheduler.seed % RUNS]);
        spent->steps_a_run = (*run)->scheduler.steps;
        note_run(draft, spent, *run);
        if ((*run)->stranded.count && (!worst || stw_harm_of(*run) > stw_harm_of(worst)))
            worst = *run;
    }
    if (is_retry || spent->run_count < RUNS) /* only whole rounds vouch for a draft, on seeds it was not mended for */
        draft->rehearsal = (stw_rehearsal){0};
    return worst;
}

bool stw_is_spent(const stw_effort *spent)
{
    return spent->rounds >= (spent->steps >= STW_MOST_REPAIR_STEPS ? STW_FEWEST_REPAIR_ROUNDS : STW_MOST_REPAIR_ROUNDS);
}

static size_t enough_runs(const stw_draft *draft, const stw_effort *spent)
{
    if (draft->is_padded && !draft->order->adds_for_moves)
        return 1 + STW_STEPS_IF_PADDED / spent->steps_a_run;
    return draft->is_mended ? STW_ENOUGH_RUNS_IF_MENDED : STW_ENOUGH_RUNS;
}

bool stw_is_finished(const stw_draft *draft, const stw_effort *spent)
{
    bool is_over = spent->is_idle || spent->steps >= spent->allowance || stw_is_spent(spent);

    return draft->rehearsal.runs >= (is_over ? 1 : enough_runs(draft, spent));
}
