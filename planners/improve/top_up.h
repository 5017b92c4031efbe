/* Making a node hold more of worth, by swapping with the loose pods. */
#pragma once

#include "planners/improve/layout.h"

/* Adds loose pods to the node, and swaps some of its own for ones of more worth, while that gains. */
void stw_top_up(stw_layout *layout, stw_node_id node);

/* Adds loose pods to the node until none fits, each time those that give the most for the room that they take. */
void stw_fill(stw_layout *layout, stw_node_id node);
