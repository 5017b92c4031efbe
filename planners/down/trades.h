/* Which nodes are worth replacing, were nodes and pods divisible. It is a linear program over the accounts of room: a
 * removal gains its node's weight less that of its moves, and takes room; a purchase costs its weight, and gives room.
 */
#pragma once

#include "planners/down/candidates.h"

typedef struct {
    double *shares; /* by node: how much of it goes, from 0 to 1 */
    double gain;    /* of all the trades together, which no whole nodes and pods quite reach */
} stw_trades;

/* Close to the best trades that remove only candidates. */
stw_trades stw_weigh_trades(stw_course *course, const stw_candidates *candidates);
