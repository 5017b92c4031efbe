/* A counter's counts, as sets of places. A board keeps those of the counters by node that are read often. */
#pragma once

#include "kernel/scores/board.h"

/* They are right for the candidates, until the next call. */
const stw_tiers *stw_tiers_of(stw_board *board, stw_counter_id id);

static inline bool stw_has_a_domain_a_node(const stw_counter *counter)
{
    return !counter->topology || (counter->topology->is_hostname && !counter->topology->is_shared);
}

/* The same for all places, of such a counter. */
const stw_tiers *stw_keep_tiers(stw_board *board, stw_counter_id id);

void stw_update_tiers(stw_board *board, const stw_class *class, uint32_t place);
