/* Suggestions for a name that matches nothing. */
#pragma once

#include "kernel/state/state.h"

/* Fails with "<context>: no <Kind> ... in the input", and the nearest names of that kind. */
_Noreturn void stw_fail_not_found(stw_arena *scratch, const char *context, const stw_state *state, stw_kind kind,
                                  const char *key);
