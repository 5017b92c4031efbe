/* The answers that build on a plan, or stand beside it. As for answers.h, each lives in the arena. */
#pragma once

#include "planners/documents/capacity.h"
#include "planners/documents/group_list.h"
#include "planners/policy.h"

/* Each costs more than the one before. */
typedef enum {
    STW_FIGURES_ONLY,
    STW_WITH_CAUSES, /* the nodes' `refusal` */
    STW_WITH_MAP     /* and `pending`, and their `pods`, `arrivals` and `after` */
} stw_depth;

/* Of a plan or a drain. */
stw_overview *stw_make_overview(stw_arena *arena, const stw_plan *plan, stw_depth depth);

/* Plans, and tells of one pod, node or workload. A name that matches nothing is a failure. */
stw_explanation *stw_make_explanation(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_kind kind,
                                      const char *name);

/* `manifests` has one Pod or workload, and perhaps what that needs, such as claims. The state, which should be a copy,
 * is changed. */
stw_capacity *stw_make_capacity(stw_arena *arena, stw_state *state, const stw_policy *policy,
                                const stw_state *manifests);

stw_group_list *stw_make_group_list(stw_arena *arena, const stw_state *state, const stw_policy *policy);
