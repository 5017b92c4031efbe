/* Leaving behind what a long-lived state no longer uses. */
#pragma once

#include "kernel/state/state.h"

/* Moves the state's objects into an empty pool, which becomes `state->pool`; the caller then destroys the old one. On
 * failure the state is as it was. No stream may be midway (read.h).
 *
 * Rebuilding once stw_pool_size() is twice what the last rebuild left keeps memory in step with the live objects. */
void stw_state_rebuild(stw_state *state, stw_pool *fresh);
