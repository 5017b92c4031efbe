/* Names for new nodes: <group>-new-<n>, skipping those in use. A name that anything selects or refers to is in use,
 * since a group's new nodes are planned as alike. */
#pragma once

#include "planners/scene/scene.h"

/* Starts with just its arena and scene. */
typedef struct {
    stw_arena *arena;
    const stw_scene *scene;
    size_t *last_numbers; /* by group */
    stw_map in_use;
} stw_namer;

stw_str stw_next_name(stw_namer *namer, stw_group_id group);
