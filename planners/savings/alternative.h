/* A plan for a changed copy of the cluster, and what it comes to. */
#pragma once

#include "planners/admission/server.h"
#include "planners/documents/savings.h"

/* The nodes that a plan adds, less those that it removes. */
typedef struct {
    int64_t nodes, moves;
    double cores, gib, weight;
    double priced, unpriced; /* the price of those that have one, and the weight of the others */
    size_t stuck_pods;
    bool strands, has_prices;
} stw_footprint;

typedef struct {
    stw_arena *arena; /* its own, which has all of this */
    stw_state state;
    stw_policy policy;
    stw_texts flags;       /* those of `plan` that stand for what has changed in the policy */
    stw_warnings warnings; /* about the changes */

    /* Once it is planned. */
    stw_plan *plan; /* with its blockers */
    stw_footprint footprint;
} stw_alternative;

/* It lasts as long as the arena, or until it is ended. */
stw_alternative *stw_start_alternative(stw_arena *arena, const stw_state *state, const stw_policy *policy);

/* One that starts with another's changes, and may outlast it. */
stw_alternative *stw_fork_alternative(stw_arena *arena, const stw_alternative *other);

void stw_end_alternative(stw_alternative *alternative);

/* The server through which its state is changed. */
static inline stw_api_server stw_server_of(stw_alternative *alternative)
{
    return (stw_api_server){alternative->arena, &alternative->state, &alternative->policy, &alternative->warnings};
}

/* Call it once, after the changes. */
void stw_plan_alternative(stw_alternative *alternative);

stw_footprint stw_footprint_of(const stw_plan *plan);
stw_saving stw_saving_between(const stw_footprint *before, const stw_footprint *after);

bool stw_is_cheaper(const stw_footprint *after, const stw_footprint *before);

/* Whether it leaves no more pods stuck, and strands none unless the other does. */
bool stw_is_as_safe(const stw_footprint *after, const stw_footprint *before);

/* Whether the plan removes any of these nodes. */
bool stw_removes_any(stw_arena *scratch, const stw_plan *plan, const stw_names *nodes);

/* The list and its texts, in another arena. */
stw_texts stw_copy_texts_to(stw_arena *arena, const stw_texts *texts);
