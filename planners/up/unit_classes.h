/* The classes that stand for units (units.h). Each is that of the unit's leader, with the requests, the reach, the
 * conflicts and the spreads of all its pods. So the leader fits wherever the unit does. */
#pragma once

#include "planners/course/course.h"

/* Set `course`; the rest starts as zeros. */
typedef struct {
    stw_course *course;
    stw_map known, sums;
} stw_unit_classes;

/* The class of a unit once it has one more follower. Null if they could share no node. */
const stw_class *stw_unit_with(stw_unit_classes *classes, const stw_class *unit, const stw_class *follower);
