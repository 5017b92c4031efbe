/* A node's GPUs, whether a device plugin offers them as a resource or a driver as devices. */
#pragma once

#include "kernel/simulation/simulation.h"

typedef struct {
    stw_node_ids nodes;      /* those of the census that have any */
    const stw_amount **gpus; /* by node: its resource, or null */
    bool *is_gpu;            /* by column */
} stw_gpu_counter;

stw_gpu_counter stw_start_counting_gpus(stw_arena *arena, const stw_snapshot *snapshot);

typedef struct {
    size_t total, free;
} stw_gpu_count;

/* Of a node of the census. A counter set is one GPU, and is free only if no part of it is held. */
stw_gpu_count stw_count_gpus(const stw_gpu_counter *counter, const stw_simulation *sim, stw_node_id node);

bool stw_asks_for_gpus(const stw_gpu_counter *counter, const stw_class *class);
