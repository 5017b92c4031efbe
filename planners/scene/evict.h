/* When NoExecute taints remove pods. */
#pragma once

#include "planners/scene/scene.h"

/* Lists every eviction in the plan, by pod, and unbinds the pods that are due. Returns the pods that then need a node:
 * the pending ones, and then the due ones that a controller would replace. Expendable ones are among them. */
stw_pod_ids stw_evict(stw_arena *arena, const stw_scene *scene, stw_simulation *sim, stw_plan *plan);
