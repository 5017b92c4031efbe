/* Whether a plan or a drain, whoever made it, is legal on a state. */
#pragma once

#include "kernel/state/state.h"
#include "planners/documents/plan.h"
#include "planners/documents/verdict.h"
#include "planners/policy.h"

/* Replays the steps through the filters and rules that the planners use. The plan's names must be in the state's
 * interner. Its summary, reasons, messages and cautions are no steps, and are not read. */
stw_verdict *stw_verify(stw_arena *arena, const stw_state *state, const stw_policy *policy, const stw_plan *plan);
