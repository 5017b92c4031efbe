/* Rehearsing a draft and mending it, until it holds or the effort is spent. */
#pragma once

#include "planners/repair/draft.h"

/* `exact` is the course that the draft was made of. The draft then has the rehearsal of its last form. Returns false,
 * and stops early, if it comes to cost more than the order's rival. `witness` gets that run of its last form if it is
 * still at hand, and else null. */
bool stw_harden(stw_draft *draft, const stw_course *exact, stw_run **witness);
