/* The rounds of runs that a draft goes through. */
#pragma once

#include "planners/rehearse/studio.h"
#include "planners/repair/draft.h"

/* The work on all drafts of one plan. */
typedef struct {
    stw_studio *studios;     /* by sort of seed */
    stw_itinerary itinerary; /* of the last round */
    stw_run *runs[STW_ORDER_SORTS];
    size_t run_count;
    uint64_t steps, steps_a_run, allowance;
    size_t rounds;
    bool skips_waves;
    bool is_idle; /* no pod landed in the last round, so no order or tie can matter */
} stw_effort;

/* Returns the worst run, or null if all were clean. A seed that fails is used again in the next round. */
stw_run *stw_run_round(stw_draft *draft, stw_effort *spent);

/* The size of the pods that the run has stranded. */
double stw_harm_of(const stw_run *run);

/* The draft is done with its seed of this sort. */
void stw_take_next_seed(stw_draft *draft, size_t sort);

/* Whether no more mending is allowed. */
bool stw_is_spent(const stw_effort *spent);

/* Whether the draft, as it is, has had all the runs that it will get. */
bool stw_is_finished(const stw_draft *draft, const stw_effort *spent);
