/* Placing the pods that need a node, and growing groups for them. */
#pragma once

#include "planners/course/course.h"

/* Returns the best continuation of the course that it finds. No pod that it leaves out fits any node that is there
 * then, or a new one that the limits allow, but for the pods of a gang that is short. */
stw_course *stw_scale_up(stw_course *course, const stw_pod_ids *homeless);

/* The same by the first strategy alone, which may change the course that it is given. */
stw_course *stw_scale_up_quickly(stw_course *course, const stw_pod_ids *homeless);
