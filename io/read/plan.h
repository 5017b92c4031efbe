/* A Plan or a Drain, as stowage wrote it or as someone has edited it. */
#pragma once

#include "planners/documents/plan.h"

/* Reads the steps and the names of what stays, but no summary, reason or message. A list that is absent is empty, and
 * `now` may be STW_NO_TIME. The path "-" is standard input. */
stw_plan *stw_read_plan(stw_arena *arena, stw_interner *interner, const char *path);
