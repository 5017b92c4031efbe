/* What an answer does not model of a snapshot's devices. */
#pragma once

#include "kernel/snapshot/snapshot.h"
#include "planners/documents/diagnosis.h"

/* The snapshot need only be started. */
void stw_warn_of_devices(stw_arena *arena, const stw_snapshot *snapshot, bool has_scores, stw_warnings *warnings);
