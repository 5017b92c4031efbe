/* Leaving behind what a long-lived state no longer uses. */
#pragma once

#include "kernel/state/state.h"

/* Moves the state's objects into an empty interner, which becomes `state->interner`; the caller then destroys the old
 * one. On failure the state is as it was. No stream may be midway (read.h).
 *
 * Rebuilding once stw_interner_size() is twice what the last rebuild left keeps memory in step with the live objects.
 */
void stw_state_rebuild(stw_state *state, stw_interner *fresh);
