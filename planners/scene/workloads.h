/* The workload that a pod belongs to. */
#pragma once

#include "kernel/state/state.h"
#include "planners/documents/overview.h"

typedef struct {
    stw_workload_name controller; /* a bare pod's is the pod itself */
    stw_workload_name outermost;  /* what people deploy: a ReplicaSet's Deployment, a Job's CronJob */
} stw_lineage;

/* Start with the arena and the state. It remembers its answers, which later changes to the state do not alter. */
typedef struct {
    stw_arena *arena;
    const stw_state *state;
    stw_map known;
} stw_lineages;

const stw_lineage *stw_lineage_of(stw_lineages *lineages, const stw_pod *pod);

/* The interned "namespace/name". */
stw_str stw_key_in(stw_interner *interner, stw_arena *scratch, stw_str namespace_name, const char *name);
