/* One of our own plans or drains, acted out unchecked, so that the cluster can be looked at between its stages. */
#pragma once

#include "planners/scene/scene.h"

typedef struct {
    stw_arena *arena;
    const stw_plan *plan;
    const stw_scene *scene;
    stw_simulation *sim;
    stw_map new_node_ids; /* by name, plus one */
} stw_playback;

/* Starts with the cluster as the input has it. */
stw_playback stw_start_playback(stw_arena *arena, const stw_plan *plan);

/* The stages, in order. The first has the evictions that are due, and the second brings any new node left. */
void stw_play_placements(stw_playback *playback);
void stw_play_removals(stw_playback *playback);

/* The node of this name, old or new; STW_NONE if it has not come yet. */
stw_node_id stw_playback_node_named(const stw_playback *playback, stw_str name);

/* The first budget by name that makes this pod block a drain, or null. */
stw_str stw_blocking_pdb(const stw_scene *scene, stw_pod_id pod);
