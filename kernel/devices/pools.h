/* The ResourceSlices, gathered into their pools. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/state/state.h"

typedef struct {
    stw_str driver, name;
    STW_LIST(const stw_resource_slice *) slices; /* of its highest generation, by name */
    stw_str node;                                /* the nodeName that all of those have, or null */
    bool is_complete;                            /* they are as many as they say */
    bool has_accelerators;                       /* GPUs or their like, going by the driver's name */
} stw_device_pool;

typedef STW_LIST(stw_device_pool) stw_device_pools;

/* In the order in which kube-scheduler searches them: by driver and name, but those with binding conditions last. */
stw_device_pools stw_gather_pools(stw_arena *arena, const stw_state *state);
