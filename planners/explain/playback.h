/* Applies one of our own plans or drains to a new simulation, so that `explain` and the overview can look at the
 * cluster before, during and after it. It checks nothing: that is `verify`. */
#pragma once

#include "planners/scene/scene.h"

typedef struct {
    stw_arena *arena;
    const stw_plan *plan;
    const stw_scene *scene;
    stw_simulation *sim;
    stw_map new_node_ids; /* by name, plus one */
    size_t preemptions;   /* those that have been played */
} stw_playback;

/* Starts with the cluster as the input has it. */
stw_playback stw_start_playback(stw_arena *arena, const stw_plan *plan);

/* Call this first. It evicts the pods that are due, adds the new nodes that take a pending pod (under the
 * scheduler, all), and places those
 * pods. */
void stw_play_placements(stw_playback *playback);

/* Then this adds the other new nodes, removes the nodes that go and moves their pods. The removals of `drain --each`
 * are alternatives, so none of those is applied. */
void stw_play_removals(stw_playback *playback);

/* The node of this name, old or new; STW_NONE if it has not come yet. */
stw_node_id stw_playback_node_named(const stw_playback *playback, stw_str name);
