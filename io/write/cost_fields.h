/* A Plan's fields on what its nodes cost, and on what keeps them. */
#pragma once

#include "io/write/emitter.h"
#include "planners/documents/plan.h"

void stw_emit_node_costs(stw_emitter *emitter, const stw_plan *plan);
void stw_emit_blockers(stw_emitter *emitter, stw_arena *scratch, const stw_blockers *blockers);
