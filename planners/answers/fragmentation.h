/* How a cluster's free GPUs are scattered. */
#pragma once

#include "planners/documents/accelerators.h"
#include "planners/scene/scene.h"

/* Null for a cluster that has none. `homeless` are the pods that need a node. The simulation ends as it starts. */
const stw_accelerators *stw_survey_accelerators(stw_arena *arena, const stw_scene *scene, stw_simulation *sim,
                                                const stw_pod_ids *homeless);
