/* Why the pods that a course leaves out have no node. */
#pragma once

#include "planners/course/course.h"

/* Lists in the plan those of the pods that are on no node. The course is left as it was. */
void stw_list_unschedulable(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan);
