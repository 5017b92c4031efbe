/* The nodes that scale-down may remove, and the choice of those to try. */
#pragma once

#include "planners/down/mover.h"

typedef struct {
    stw_node_id node;
    uint32_t moves;
    double weight;
    double bulk; /* of its moving pods */
} stw_candidate;

typedef struct {
    STW_LIST(stw_candidate) list;
    size_t max_moves;
    size_t moves; /* of them all */
} stw_candidates;

void stw_add_candidate(const stw_course *course, stw_candidates *candidates, stw_node_id node);

/* A copy in which the nodes most worth removing come first: those whose pods and free room are least for their price.
 * Where --max-moves binds, those with the fewest pods for their price. */
stw_candidates stw_rank_candidates(const stw_course *course, const stw_candidates *candidates, uint64_t seed);

/* As many of the candidates, in order, as the other hosts have room for in sum. The share `margin` of each host counts
 * as wasted. */
stw_node_ids stw_choose_removals(const stw_mover *mover, const stw_candidates *ranked, double margin);

/* Whether the node holds a pod that has landed in this course and would have to move again. */
bool stw_has_taken_pods(const stw_course *course, stw_node_id node);

/* Drains, one at a time and in order, the candidates that can go. With `may_open`, also those whose pods need new nodes
 * that, with the moves, cost less than they do. */
void stw_remove_singly(stw_course *course, const stw_candidates *ranked, stw_fit_choice choice, bool may_open);
