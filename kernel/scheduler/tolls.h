/* The tolls of the nodes that have been tried, each kept until its node changes. Where only room decides who the
 * victims are, they are the same for all pods with one demand and one priority. */
#pragma once

#include "kernel/scheduler/victims.h"

typedef struct stw_toll_word stw_toll_word;

/* Those of the hunt's pod, by word of the board, until the next call. Null unless only room decides: the pod has no
 * other filters than those that read counters, and no pod that it could evict is in any of these. */
stw_toll_word *stw_tolls_for(stw_hunt *hunt);

/* The places of a word that are known to have no victims that would do. Call it before stw_toll_at for that word. */
uint64_t stw_barren_places(const stw_board *board, stw_toll_word *tolls, size_t word);

/* For a place that the pod's reach and counters allow. */
stw_toll stw_toll_at(stw_hunt *hunt, stw_toll_word *tolls, size_t place);

/* Call it for a new board, and wherever the steps must not depend on what the scheduler has done before. */
void stw_forget_tolls(stw_scheduler *scheduler);
