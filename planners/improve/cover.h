/* Buying nodes for the loose pods. */
#pragma once

#include "planners/improve/layout.h"

/* Buys again the nodes that have been refunded but still hold pods, and then others, until no pod is loose. Fails, and
 * changes nothing, unless the layout then costs at most `limit`. Each seed tries other offerings. */
bool stw_cover(stw_layout *layout, stw_node_ids refunded, double limit, uint64_t seed);
