/* The values that the simulated scheduler adds to several documents. */
#pragma once

#include "io/write/emitter.h"
#include "planners/documents/gangs.h"
#include "planners/documents/scheduling.h"

/* A map from each node to its total and its plugins' scores. */
void stw_emit_scores(stw_emitter *emitter, const stw_node_scores *scores);

/* These three write null for a null pointer, or for a rehearsal with no runs. */
void stw_emit_contest(stw_emitter *emitter, const stw_contest *contest);
void stw_emit_preemption(stw_emitter *emitter, const stw_preemption *preemption);
void stw_emit_rehearsal(stw_emitter *emitter, const stw_rehearsal *rehearsal);

/* Null for a null one. */
void stw_emit_gang(stw_emitter *emitter, const stw_gang_outcome *gang);
