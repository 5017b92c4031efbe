/* The answers that play a change out, with the controllers. As for answers.h, each lives in the arena. Each changes the
 * state, which should be a copy. */
#pragma once

#include "planners/documents/plan.h"
#include "planners/documents/survival.h"
#include "planners/policy.h"

stw_rollout *stw_make_rollout(stw_arena *arena, stw_state *state, const stw_policy *policy, const stw_state *manifests);

/* The same where the first nodes to come are those of a plan for the release's end, stage by stage. It may be null. */
stw_rollout *stw_make_planned_rollout(stw_arena *arena, stw_state *state, const stw_policy *policy,
                                      const stw_state *manifests, const stw_plan *plan);

/* Of the nodes that any of the selectors takes or, with none, of those of each value of the policy's `each_of`. */
stw_survival *stw_make_survival(stw_arena *arena, stw_state *state, const stw_policy *policy,
                                const stw_texts *selectors);

/* Gives the pods that a what-if has left without a node the ones that the simulated scheduler would. `before` is the
 * state without the what-if. Returns each pod whose node has changed. */
stw_seats stw_seat_supposed_pods(stw_arena *arena, stw_state *state, const stw_policy *policy, const stw_state *before,
                                 stw_warnings *warnings);
