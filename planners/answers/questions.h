/* The answers that build on a plan, or stand beside it. As for answers.h, each lives in the arena. */
#pragma once

#include "planners/documents/capacity.h"
#include "planners/documents/group_list.h"
#include "planners/policy.h"

/* Of a plan or a drain. `with_map` adds each node's `pods`, `arrivals` and `after`, which only the HTML report shows,
 * and which are most of the work. */
stw_overview *stw_make_overview(stw_arena *arena, const stw_plan *plan, bool with_map);

/* Plans, and tells of one object. `kind` is STW_PODS or STW_NODES. A name that matches nothing is a failure. */
stw_explanation *stw_make_explanation(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_kind kind,
                                      const char *name);

/* `manifests` has one Pod or workload, and perhaps what that needs, such as claims. The state, which should be a copy,
 * is changed. */
stw_capacity *stw_make_capacity(stw_arena *arena, stw_state *state, const stw_policy *policy,
                                const stw_state *manifests);

stw_group_list *stw_make_group_list(stw_arena *arena, const stw_state *state, const stw_policy *policy);
