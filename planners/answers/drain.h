/* What `drain` is asked about. */
#pragma once

#include "planners/scene/scene.h"

/* The nodes that the policy names or selects, by name; with --each and neither, all. Fails if one is missing. */
stw_node_ids stw_asked_nodes(stw_arena *arena, const stw_scene *scene);
