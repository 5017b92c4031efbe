/* The precheck of many candidates at once. */
#pragma once

#include "planners/down/candidates.h"

/* Those that pass stw_passes_precheck, in their order. */
stw_candidates stw_screen(stw_course *course, const stw_candidates *candidates);
