/* Node groups like those that there are, but of the catalog's other instance types. */
#pragma once

#include "planners/scene/scene.h"

typedef struct {
    stw_node_group group; /* with no member */
    stw_str original, type;
} stw_twin;

typedef STW_LIST(stw_twin) stw_twins;

/* For each group but the NodePools and those with GPUs, the few types that would hold its pods for the least, by their
 * sums alone. */
stw_twins stw_propose_twins(stw_arena *arena, const stw_scene *scene);

bool stw_has_accelerators(const stw_scene *scene, const stw_group *group);

/* Whether it is a label of some InstanceType, other than the architecture, the system and the place. */
bool stw_tells_types_apart(const stw_state *state, stw_str key);
