/* What Karpenter asks of a node's pods before it launches the node, beyond kube-scheduler's filters. */
#pragma once

#include "planners/scene/limits.h"

/* Fills in the pools' lists by class. Call it once the snapshot is finished. */
void stw_court_classes(stw_arena *arena, stw_scene *scene);

/* So many pods of one class. */
typedef struct {
    const stw_class *class;
    uint32_t count;
} stw_party;

typedef STW_LIST(stw_party) stw_parties;

/* The pool of an offering that is for sale; else null, and none of these rules applies. */
static inline const stw_pool *stw_seller_of(const stw_scene *scene, stw_offering_id offering)
{
    return scene->pools.count && stw_offering_at(scene, offering)->is_for_sale
               ? stw_group_of_offering(scene, offering)->pool
               : NULL;
}

/* Whether the class asks for something that no new node can promise, such as not to be a certain host. */
static inline bool stw_is_refused(const stw_scene *scene, const stw_class *class)
{
    return scene->pools.is_refused[class->id];
}

/* The key of a minValues that is not met by the types which could hold these pods in place of the offering, or null.
 * `held` has what its pool holds, without this node, for each of its limits; if it is null, those play no part. */
stw_str stw_missed_min_values(const stw_scene *scene, stw_offering_id offering, const stw_total *held,
                              const stw_party *parties, size_t count);

/* Whether a pool of greater weight would launch a node for such a pod, within its limits. */
bool stw_is_outweighed(const stw_limit_usage *usage, const stw_pool *pool, const stw_class *class);

/* Why its pool would not launch the offering for one pod of the class alone, though the filters and limits allow it; or
 * null. */
const char *stw_why_no_launch(const stw_limit_usage *usage, stw_offering_id offering, const stw_class *class);

/* Whether any pod of the input could alone have had a node of this offering, which is for sale. Under the scheduler no
 * more can be asked, since it fills a node with other pods than Karpenter has launched it for. */
bool stw_some_pod_could_cause(const stw_limit_usage *usage, stw_offering_id offering);

/* Whether that is so of each offering that a NodePool has launched, where it hangs on a heavier pool's being full. */
bool stw_all_launches_have_a_cause(const stw_limit_usage *usage);

/* Of a group's offerings, the one that comes nearest to taking a pod of the class. */
stw_offering_id stw_nearest_offering(const stw_limit_usage *usage, const stw_group *group, const stw_class *class);
