/* For --share-reasons: the groups' reasons in a Plan, once for all the pods that they refuse alike. */
#pragma once

#include "io/write/emitter.h"
#include "kernel/base/map.h"
#include "planners/documents/plan.h"

typedef struct {
    stw_arena *arena;
    STW_LIST(const stw_impasse *) entries; /* in the order of their first pods */
    stw_map numbers;
} stw_shared_reasons;

/* The number of the impasse's entry, or null if it names no group. It relies on the planner for equal lists of groups,
 * and equal reasons, to have one address. */
void stw_emit_reasons_number(stw_emitter *emitter, stw_shared_reasons *shared, const stw_impasse *why);

/* The entries that have been given a number. */
void stw_emit_shared_reasons(stw_emitter *emitter, const stw_shared_reasons *shared);
