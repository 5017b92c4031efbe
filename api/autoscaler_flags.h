/* Cluster Autoscaler's flags that mean nothing here. They are accepted, so that its whole argument list pastes in. */
#pragma once

#include "api/typos.h"

/* Our own lasting copy of the name, or null if it is no such flag. */
const char *stw_idle_flag_named(const char *name, bool *takes_value);

void stw_consider_idle_flags(stw_arena *scratch, stw_nearest *nearest);
