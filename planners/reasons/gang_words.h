/* Gangs in words: why one is short, and what is doubtful about them. */
#pragma once

#include "kernel/simulation/shortfall.h"
#include "planners/documents/diagnosis.h"

/* "gang ml/train is 2 pods short of its minimum of 8: <why>". `why` is left out if it is null. */
const char *stw_word_short_gang(stw_arena *arena, const stw_gang *gang, int64_t shortfall, const char *why);

/* Why no room would make the gang whole with this squad, or null. `closed` is as in shortfall.h. */
const char *stw_why_hopeless(stw_arena *arena, const stw_simulation *sim, const stw_squad *squad,
                             const uint64_t *closed);

/* Appends one warning for each doubt that applies. With `judges_single_pods`, the answer ignores gangs. */
void stw_warn_of_gangs(stw_arena *arena, const stw_gangs *gangs, const stw_census *census, bool judges_single_pods,
                       stw_warnings *warnings);
