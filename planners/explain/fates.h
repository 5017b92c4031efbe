/* What a plan does with each pod, by its name. */
#pragma once

#include "kernel/base/map.h"
#include "planners/documents/explanation.h"

typedef struct {
    stw_outcome outcome; /* of its last step */
    stw_str to;          /* where it is placed or moved */
    const stw_eviction *eviction;
    bool is_preempted;
} stw_fate;

stw_map stw_gather_fates(stw_arena *arena, const stw_plan *plan);

/* With no step of its own, a pod goes or stays with its node. */
stw_fate stw_fate_of(const stw_map *fates, const stw_pod *pod);
