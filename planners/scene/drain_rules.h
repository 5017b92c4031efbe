/* What a drain does with each pod, under the rules of its node's autoscaler or kubectl's. */
#pragma once

#include "planners/scene/replaced.h"

/* Fills in the scene's budgets and, if its pods may move, each class's drainability. */
void stw_judge_classes(stw_arena *arena, stw_scene *scene);

/* The rules that go by a pod's start time, its node or its gang, for one that its class's rules let go. */
stw_drainability stw_judge_singly(const stw_scene *scene, stw_pod_id id, stw_drainability of_its_class);

/* Whether Karpenter's rules apply to the pod. They go by the node that the census has it on or, for a pending one, by
 * the node where it has landed. If that is not known, and so STW_NONE, they apply wherever Karpenter runs. */
static inline bool stw_is_judged_by_karpenter(const stw_scene *scene, stw_pod_id pod, stw_node_id landed_on)
{
    if (!scene->pools.drainabilities)
        return false;

    stw_node_id node = scene->census->homes[pod] == STW_NONE ? landed_on : scene->census->homes[pod];

    return node >= scene->census->node_count || scene->pools.tenures[node].is_its_own;
}

static inline stw_drainability stw_drainability_on(const stw_scene *scene, stw_pod_id pod, stw_node_id node)
{
    if (stw_is_judged_by_karpenter(scene, pod, node)) {
        stw_drainability of_its_class = scene->pools.drainabilities[scene->snapshot->class_ids[pod]];

        return scene->has_pods_to_judge_singly ? stw_judge_singly(scene, pod, of_its_class) : of_its_class;
    }

    stw_drainability drainability = scene->drainabilities[scene->snapshot->class_ids[pod]];

    if (drainability == STW_UNMOVABLE_SYSTEM_POD &&
        stw_older_than(scene->census->pods[pod]->created, scene->policy->blocking_system_pod_disruption_timeout,
                       scene->policy->now))
        drainability = stw_is_replaced(scene, scene->snapshot->class_ids[pod]) ? STW_VANISHES : STW_MOVES;
    if (scene->has_pods_to_judge_singly && drainability < STW_FIRST_BLOCKER)
        return stw_judge_singly(scene, pod, drainability);
    return drainability;
}

/* For a pod that is not pending, or whose node does not matter. */
static inline stw_drainability stw_drainability_of(const stw_scene *scene, stw_pod_id pod)
{
    return stw_drainability_on(scene, pod, STW_NONE);
}

/* The budgets over a pod, as indexes into the scene's, rising. */
static inline const stw_numbers *stw_pdbs_over(const stw_scene *scene, stw_pod_id pod)
{
    return &scene->pdbs_over[scene->snapshot->class_ids[pod]];
}

/* Fetches into the cache, side by side, the drainabilities and budget lists of the pods that the census has on a node.
 */
void stw_prefetch_pdbs(const stw_scene *scene, stw_node_id node);

static inline bool stw_is_long_terminating(const stw_policy *policy, const stw_pod_details *details)
{
    return stw_older_than(details->deleted, details->grace + 30 * STW_SECOND, policy->now);
}

/* What a drain of one node meets: a pod that blocks it, a pod that must finish first, and the number that move. */
typedef struct {
    stw_pod_id blocker, waiter; /* the first of each by name, or STW_NONE */
    size_t moving;
} stw_drain_outlook;

stw_drain_outlook stw_judge_node(const stw_scene *scene, const stw_simulation *sim, stw_node_id node);
