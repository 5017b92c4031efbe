/* The improving search: it takes a few new nodes apart, offers their pods to the other nodes, and buys nodes for what
 * is left, again and again. */
#pragma once

#include "planners/improve/layout.h"

/* Leaves the layout at the cheapest that it has found, with no pod loose. `weight` is that of its new nodes. */
void stw_seek_cheaper(stw_layout *layout, double weight);
