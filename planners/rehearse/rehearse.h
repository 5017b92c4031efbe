/* Many runs of an itinerary, side by side. */
#pragma once

#include "planners/rehearse/studio.h"

/* The planner keeps to the seeds below this, so that any other is a fresh test of its plans. */
#define STW_FIRST_FRESH_SEED 1000

/* Carries the itinerary out once for each seed. There is a studio for each sort of seed, and at most one seed of each.
 */
void stw_run_each(stw_studio *studios, const stw_itinerary *itinerary, const uint64_t *seeds, size_t count,
                  stw_run **runs);

/* The threads that are worth starting for runs of this itinerary. */
int stw_threads_for_runs(const stw_itinerary *itinerary);

/* Counts one run, which has left these pods stranded. */
void stw_count_run(stw_rehearsal *rehearsal, const stw_census *census, const stw_pod_ids *stranded);

/* Runs for so many seeds in a row. */
stw_rehearsal stw_rehearse(stw_arena *arena, const stw_itinerary *itinerary, uint64_t first_seed, size_t runs);

/* The same where the leavers are alternatives, each drained alone. A run is one drain of each. */
stw_rehearsal stw_rehearse_each_alone(stw_arena *arena, const stw_itinerary *itinerary, uint64_t first_seed,
                                      size_t runs);
