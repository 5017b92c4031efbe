/* --balance-similar-node-groups. */
#pragma once

#include "planners/course/course.h"

/* `grown` continues `start` with placements. Returns a course with the same placements whose added nodes are shared
 * among the similar groups that take the same pods; or `grown`, where that would leave a pod out. */
stw_course *stw_balance(const stw_course *start, stw_course *grown);
