/* Moves that would free all the GPUs of a node, by filling others that are partly used. */
#pragma once

#include "planners/documents/accelerators.h"
#include "planners/scene/gpus.h"
#include "planners/scene/scene.h"

/* Fills in `freeable`, with the few nodes that need the fewest moves. The simulation ends as it starts. */
void stw_find_freeable(stw_arena *arena, const stw_scene *scene, stw_simulation *sim, const stw_gpu_counter *counter,
                       stw_accelerators *accelerators);
