/* What may still stall a drain that the rules allow. */
#pragma once

#include "planners/course/course.h"

void stw_add_cautions(stw_arena *arena, const stw_course *course, const stw_departure *departure, stw_removal *removal);
