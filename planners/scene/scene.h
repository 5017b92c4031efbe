/* What every planner starts from: the state under a policy, indexed. It is read-only once it is set, so one scene
 * can serve several answers in turn, each with a simulation of its own. */
#pragma once

#include "kernel/index/selector_index.h"
#include "kernel/simulation/simulation.h"
#include "planners/scene/groups.h"

typedef enum {
    STW_AS_SCHEDULER, /* for `fit` and `capacity`: no pod is expendable or moves, and there are no groups */
    STW_AS_AUTOSCALER
} stw_outlook;

typedef struct stw_limit stw_limit;

typedef struct stw_scene {
    const stw_state *state;
    const stw_policy *policy;
    const stw_census *census;
    stw_groups groups;
    const stw_snapshot *snapshot; /* template n is group n's; named ones follow */
    stw_warnings warnings;
    stw_arena **arenas; /* by worker, for a parallel loop that is inside no other */

    /* Only as the autoscaler sees it. */
    STW_LIST(stw_limit) limits;
    int64_t *fresh_room;  /* by group and resource; see stw_fresh_room */
    const stw_pdb **pdbs; /* by name */
    stw_selector_index pdb_index;
    stw_numbers *pdbs_over;           /* by class */
    stw_drainability *drainabilities; /* by class; see stw_drainability_of */
    bool has_long_terminating_pods;
} stw_scene;

/* A child of the arena that suits an answer about a state of this size. */
stw_arena *stw_arena_for(stw_arena *arena, const stw_state *state, const stw_policy *policy);

stw_scene *stw_set_scene(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_outlook outlook);

/* As the autoscaler sees it, with one more template for each of these nodes, in order, that has the node's own name.
 * Where a node's group is unknown or has no template, its template's node has a null key. */
stw_scene *stw_set_scene_with(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                              const stw_new_node *named, size_t count);

static inline int stw_threads_for(const stw_scene *scene)
{
    return stw_useful_threads(scene->state, scene->policy->threads);
}

/* STW_NONE for a name that no group has. */
stw_group_id stw_group_named(const stw_scene *scene, stw_str name);

/* The group of a node of the census, or null. */
static inline const stw_group *stw_group_of(const stw_scene *scene, stw_node_id node)
{
    return scene->groups.of_node[node] == STW_NONE ? NULL : &scene->groups.list.items[scene->groups.of_node[node]];
}

/* What a group's new node has free of a resource, with the pods that it starts with. */
static inline int64_t stw_fresh_room(const stw_scene *scene, stw_group_id group, uint32_t resource)
{
    return scene->fresh_room[group * scene->snapshot->resources.count + resource];
}

/* The sum of price x size, where each group's size is changed by `changes` (null: by nothing). NAN without the prices.
 */
double stw_cost_of(const stw_scene *scene, const int64_t *changes);
