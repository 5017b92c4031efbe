/* Which pods a scheduler decides by a bracket, and by which. No choice depends on that, only the time. */
#pragma once

#include "kernel/scheduler/scheduler.h"
#include "kernel/scores/bracket.h"

/* One that is up to date, for a pod whose search would pass so many words; or null, where it would not pay. */
const stw_bracket *stw_bracket_for(stw_scheduler *scheduler, const stw_class *class, size_t words);
