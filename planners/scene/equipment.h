/* The pools of devices that each node has to itself, which decide whether it is ready and what it is worth. */
#pragma once

#include "kernel/index/census.h"
#include "planners/scene/groups.h"

/* Gives the census its own copies of the nodes that have accelerators, or lack pools that their group's best equipped
 * member has, with flags that say so (nodes.h). Sets each group's `accelerators`. */
void stw_note_equipment(stw_arena *arena, const stw_census *census, const stw_policy *policy, stw_groups *groups);
