/* The one change that does away with a blocker. */
#pragma once

#include "planners/savings/alternative.h"

/* Makes it in an alternative that is not yet planned, and says what it is. Null, with no change, where only waiting
 * helps. `plan` is the one that has the blocker. */
const char *stw_lift_blocker(stw_alternative *alternative, const stw_plan *plan, const stw_blocker *blocker);

/* Gives the plan's first few blockers their `saving`, each from a plan with only that one lifted. */
void stw_price_blockers(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_plan *plan);
