/* What every planner starts from: the state under a policy, indexed. It is read-only once it is set, so one scene
 * can serve several answers in turn, each with a simulation of its own. */
#pragma once

#include "kernel/index/gangs.h"
#include "kernel/index/selector_index.h"
#include "kernel/simulation/simulation.h"
#include "planners/scene/karpenter/pool.h"

typedef enum {
    STW_AS_FILTERS,       /* for `capacity`: no pod is expendable or moves, and there are no groups */
    STW_AS_FILTERS_ALONE, /* for `fit`: the same, and no pod is placed */
    STW_AS_SCHEDULER,     /* as the first, but with scores and budgets, and nominated pods are pending */
    STW_AS_AUTOSCALER
} stw_outlook;

typedef struct stw_limit stw_limit;

typedef struct stw_scene {
    const stw_state *state;
    const stw_policy *policy;
    const stw_census *census;
    stw_gangs gangs;
    stw_groups groups;
    stw_pools pools;
    const stw_snapshot *snapshot;
    bool has_scores; /* so a scheduler can be simulated on it */
    stw_warnings warnings;
    stw_findings autoscalers; /* what the input says of them */
    stw_arena **arenas;       /* by worker, for a parallel loop that is inside no other */

    /* Only as the autoscaler sees it, but the scheduler has the budgets too. */
    STW_LIST(stw_limit) limits;
    stw_offering_id *offering_of_template;
    size_t first_named_template; /* see stw_set_scene_with */
    int64_t *fresh_room;         /* by offering and resource; see stw_fresh_room */
    const stw_pdb **pdbs;        /* by name */
    stw_selector_index pdb_index;
    stw_numbers *pdbs_over;           /* by class */
    stw_drainability *drainabilities; /* by class; see stw_drainability_of */
    bool *is_replaced;                /* by class; null if no pod is terminating. See stw_find_replaced */
    stw_pod_ids displaced;            /* see stw_find_displaced */
    bool has_long_terminating_pods;
    bool has_pods_to_judge_singly; /* else a pod's drainability is its class's, but for its age */
} stw_scene;

/* A child of the arena that suits an answer about a state of this size. */
stw_arena *stw_arena_for(stw_arena *arena, const stw_state *state, const stw_policy *policy);

stw_scene *stw_set_scene(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_outlook outlook);

/* As the autoscaler sees it, with one more template for each of these nodes, which has the node's own name. They are
 * in order, from `first_named_template` on. Where a node has no offering, its template's node has a null key. */
stw_scene *stw_set_scene_with(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                              const stw_new_nodes *named);

static inline int stw_threads_for(const stw_scene *scene)
{
    return stw_useful_threads(scene->state, scene->policy->threads);
}

/* STW_NONE for a name that no group has. */
stw_group_id stw_group_named(const stw_scene *scene, stw_str name);

/* Why no node is added for a pod of this class, or null. It may still have one that comes in any case. */
const char *stw_why_no_node_for(const stw_scene *scene, const stw_class *class, bool by_karpenter);

/* kube-scheduler spreads nearly all pods evenly over zones, so a small zone fills early, and strands the pods that must
 * be spread. If such pods may run on any of these nodes, this gives the zones to keep in balance there; else null. */
static inline const stw_topology *stw_zones_to_balance(const stw_scene *scene, const stw_node_set *nodes)
{
    const stw_snapshot *snapshot = scene->snapshot;

    return snapshot->zone_spread_reach && stw_sets_overlap(nodes, snapshot->zone_spread_reach) ? snapshot->zones : NULL;
}

/* The group of a node of the census, or null. */
static inline const stw_group *stw_group_of(const stw_scene *scene, stw_node_id node)
{
    return scene->groups.of_node[node] == STW_NONE ? NULL : &scene->groups.list.items[scene->groups.of_node[node]];
}

/* The NodePool of a node of the census, or null. */
static inline const stw_pool *stw_pool_of(const stw_scene *scene, stw_node_id node)
{
    return scene->pools.count && stw_group_of(scene, node) ? stw_group_of(scene, node)->pool : NULL;
}

/* Whether its autoscaler is draining a node of the census, and will then delete it. */
static inline bool stw_is_on_its_way_out(const stw_scene *scene, stw_node_id node)
{
    return stw_is_karpenters(&scene->pools, node) ? scene->pools.tenures[node].is_being_deleted
                                                  : stw_is_being_deleted(scene->policy, scene->census->nodes[node]);
}

/* Whether a node of the census is starting, and counts as one of its group's upcoming nodes. */
static inline bool stw_is_on_its_way_in(const stw_scene *scene, stw_node_id node)
{
    return stw_is_karpenters(&scene->pools, node)
               ? scene->pools.tenures[node].is_in_flight
               : stw_group_of(scene, node) && stw_is_awaited(scene->census, scene->policy, node);
}

/* Runs with `id` as each offering of each group. */
#define STW_EACH_OFFERING(id, scene) for (stw_offering_id id = {0}; id.index < stw_offering_count(scene); id.index++)

static inline size_t stw_offering_count(const stw_scene *scene)
{
    return scene->groups.offerings.count;
}

static inline const stw_offering *stw_offering_at(const stw_scene *scene, stw_offering_id id)
{
    return &scene->groups.offerings.items[id.index];
}

static inline const stw_group *stw_group_of_offering(const stw_scene *scene, stw_offering_id id)
{
    return &scene->groups.list.items[stw_offering_at(scene, id)->group];
}

static inline const stw_template *stw_template_of_offering(const stw_scene *scene, stw_offering_id id)
{
    return &scene->snapshot->templates.items[stw_offering_at(scene, id)->template];
}

static inline stw_model_id stw_model_of_offering(const stw_scene *scene, stw_offering_id id)
{
    return stw_model_of_template(scene->snapshot, stw_offering_at(scene, id)->template);
}

/* STW_NO_OFFERING for a node of the census that is in no group. */
static inline stw_offering_id stw_offering_of_model(const stw_scene *scene, stw_model_id model)
{
    size_t existing = scene->census->node_count;

    return model < existing ? scene->groups.offering_of_node[model] : scene->offering_of_template[model - existing];
}

/* The offering of a node of the census, or null. */
static inline const stw_offering *stw_offering_of(const stw_scene *scene, stw_node_id node)
{
    stw_offering_id id = scene->groups.offering_of_node[node];

    return stw_is_offering(id) ? stw_offering_at(scene, id) : NULL;
}

/* The offering that a document's new node stands for; STW_NO_OFFERING if there is none with a template. */
stw_offering_id stw_offering_for(const stw_scene *scene, const stw_new_node *node);

/* What a new node has free of a resource, with the pods that it starts with. */
static inline int64_t stw_fresh_room(const stw_scene *scene, stw_offering_id offering, uint32_t resource)
{
    return scene->fresh_room[offering.index * scene->snapshot->resources.count + resource];
}

/* Whether a new node has the labels and the room for a pod of the class. */
static inline bool stw_could_take(const stw_scene *scene, stw_offering_id offering, const stw_class *class)
{
    if (!stw_set_has(class->reach, stw_model_of_offering(scene, offering)))
        return false;
    STW_EACH (need, class->asks->needs)
        if (need->amount > stw_fresh_room(scene, offering, need->resource))
            return false;
    return true;
}

/* No pod is moved to a node that is cordoned, or to a NodeClaim in flight. */
static inline bool stw_takes_no_moves(const stw_scene *scene, stw_model_id model)
{
    return stw_is_cordoned(scene->snapshot, model) ||
           (scene->pools.count && model >= scene->census->node_count &&
            stw_offering_at(scene, stw_offering_of_model(scene, model))->claims.count);
}
