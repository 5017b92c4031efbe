/* Turning a layout into a course, through the filters. */
#pragma once

#include "planners/improve/layout.h"

/* The course that continues `start` with the pods of `best`, placed as the layout has them; or null if the filters
 * refuse one. The layout is of no use afterwards. */
stw_course *stw_land_layout(stw_layout *layout, const stw_course *start, const stw_course *best);
