/* A local search that makes a scale-up cheaper. */
#pragma once

#include "planners/course/course.h"

/* `best` continues `start` with placements. Returns a course that does so too, with the same pods, and that buys less
 * or leaves more idle nodes to scale-down; or else `best`. The new course may have room for pods that were left out. A
 * plan for the scheduler is left as it is: the scheduler would not keep a tighter packing, and repair pays for it. */
stw_course *stw_improve(const stw_course *start, stw_course *best);
