/* `savings`: what could be saved, lever by lever. */
#pragma once

#include "planners/documents/savings.h"

/* `requests` are those of --requests. With none, any recommendations of the input's stand in. */
stw_savings *stw_make_savings(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                              const stw_texts *requests);
