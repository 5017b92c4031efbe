/* What a course has made of each gang, and what stops those that are short. */
#pragma once

#include "planners/course/course.h"

/* Lists in the plan the gangs of these pods, and as unschedulable the pods of those that are short. Returns the other
 * pods. The course is left as it was. */
stw_pod_ids stw_list_gangs(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan);
