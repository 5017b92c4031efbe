/* The nodes that a draft has for gangs: more for one that the scheduler strands, and none for one that is given up. */
#pragma once

#include "planners/repair/draft.h"

/* For the stranded gangs of a run that has room for them, but not in the order and places that the scheduler chooses:
 * adds a node for each pod that they lacked. Returns whether it has added any. */
bool stw_widen_for_gangs(stw_draft *draft, const stw_run *run);

bool stw_strands_a_gang(const stw_draft *draft, const stw_run *run);

/* Whether a gang that is whole in the course is short in the simulation. */
bool stw_gives_up_a_gang(const stw_course *course, const stw_simulation *sim);

/* Leaves out the nodes that are bought and that this run of the draft has left empty. Returns false if there is none.
 */
bool stw_drop_empty_arrivals(stw_draft *draft, const stw_run *run);
