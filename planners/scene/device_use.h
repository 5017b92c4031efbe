/* How full a node's devices are, as Cluster Autoscaler measures it. */
#pragma once

#include "planners/scene/eligibility.h"

/* Whether some ResourceSlice names the node, old or new. */
static inline bool stw_has_own_devices(const stw_simulation *sim, stw_node_id node)
{
    return sim->snapshot->devices && sim->snapshot->devices->inventory.sites[sim->models[node]].pools.count;
}

/* Of such a node: the share of its fullest pool that its pods hold. The resource is that pool's driver. */
stw_utilization stw_device_utilization(const stw_scene *scene, const stw_simulation *sim, stw_node_id node);
