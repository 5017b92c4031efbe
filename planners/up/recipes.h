/* The ways to place pods that scale-up lets race. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Strategies for stw_race, whose context is the batches. The first pays no heed to priorities. The second gives each
 * priority its room before the next, which costs more nodes. */
stw_strategy stw_place_together, stw_place_by_priority;

/* Places what it can of the batches' pods that have no node yet, one by one and by priority. */
void stw_place_the_rest(stw_course *course, const stw_batches *batches);

/* Whether the course leaves out a pod of these batches, and places one of lower priority. */
bool stw_inverts_priorities(const stw_course *course, const stw_batches *batches);
