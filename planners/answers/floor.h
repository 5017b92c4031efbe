/* A proven lower bound on cost. */
#pragma once

#include "planners/course/course.h"

/* No cluster of the scene's groups runs the pods that the course runs for less an hour, with the nodes in no group as
 * free room. NAN if a group that has members or a template has no price. */
double stw_cost_floor(stw_arena *arena, const stw_course *course);
