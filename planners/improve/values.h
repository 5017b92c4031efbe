/* What each pod is worth to the improving search, and which offerings it could have. */
#pragma once

#include "planners/improve/layout.h"

/* Gives all peers their menu, value and worth. */
void stw_appraise(stw_layout *layout, const stw_course *start);
