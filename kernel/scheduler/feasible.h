/* The filters, run over a whole board at once. */
#pragma once

#include "kernel/scores/board.h"

/* Makes the open places that take a pod of the class the board's candidates. Returns how many were tested one by one,
 * since the columns could not tell. A search for devices counts as several. */
size_t stw_find_feasible(stw_board *board, const stw_class *class);

/* The same, but it may stop once it has so many from `start` on, wrapping round. That is only for a class of which the
 * second is true, since for others the effort that a cycle counts depends on all the places. */
void stw_find_enough(stw_board *board, const stw_class *class, size_t start, size_t wanted);
bool stw_may_stop_early(const stw_class *class);

/* The filters that read nothing but counters. */
#define STW_COUNTING_FILTERS (1U << STW_NODE_PORTS | 1U << STW_TOPOLOGY_SPREAD | 1U << STW_POD_AFFINITY)

/* Makes the candidates the open places in the class's reach that have room. */
void stw_find_roomy(stw_board *board, const stw_class *class);

/* Keeps the candidates that the class's conflicts, affinity and spreads allow. It does not count them. */
void stw_keep_by_counters(stw_board *board, const stw_class *class);
