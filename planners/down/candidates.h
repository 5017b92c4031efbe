/* The nodes that scale-down may remove, and the choice of those to try. */
#pragma once

#include "kernel/simulation/prefetch.h"
#include "planners/down/freight.h"
#include "planners/down/mover.h"

typedef struct {
    stw_node_id node;
    uint32_t moves;
    double weight;
    double bulk; /* of its moving pods */
    stw_freight *freight;
    stw_numbers budgets; /* see stw_list_budgets */
} stw_candidate;

typedef struct {
    STW_LIST(stw_candidate) list;
    size_t max_moves;
    size_t moves; /* of them all */
} stw_candidates;

/* For a walk in another order than that of the nodes. */
static inline void stw_prefetch_candidate(const stw_candidate *candidate)
{
    stw_prefetch(candidate->freight);
    stw_prefetch(candidate->budgets.items);
}

/* It only reads the course. */
stw_candidate stw_size_up(stw_arena *arena, const stw_course *course, stw_node_id node);

void stw_add_candidate(const stw_course *course, stw_candidates *candidates, stw_candidate candidate);

/* A copy in which the nodes most worth removing come first: those whose pods and free room are least for their price.
 * Where --max-moves binds, those with the fewest pods for their price. */
stw_candidates stw_rank_candidates(const stw_course *course, const stw_candidates *candidates, uint64_t seed);

/* Whether the node holds a pod that has landed in this course and would have to move again. */
bool stw_has_taken_pods(const stw_course *course, stw_node_id node);

/* Drains, one at a time and in order, the candidates that can go. With `may_open`, also those whose pods need new nodes
 * that, with the moves, cost less than they do. */
void stw_remove_singly(stw_course *course, const stw_candidates *ranked, stw_fit_choice choice, bool may_open);
