/* Keeping a few pods from saving an idle node. Scale-down removes no node that has taken pods, so it would take a
 * second plan, and a restart of those pods, to be rid of it. */
#pragma once

#include "planners/improve/layout.h"

/* The nodes that scale-down could remove from `start` with no move, and that the pods of `best` leave underused. */
stw_node_ids stw_find_idle_hosts(const stw_course *start, const stw_course *best);

/* Empties those of the nodes that it can, the emptiest first, into the room of nodes that stay in any case. */
void stw_spare_idle_hosts(stw_layout *layout, const stw_course *start, const stw_node_ids *idle);
