#include "planners/scene/eligibility.h"

#include <math.h>

#include "planners/scene/device_use.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/karpenter/disruption.h"

static double share_of(const stw_scene *scene, const stw_simulation *sim, stw_node_id node, uint32_t column)
{
    const stw_policy *policy = scene->policy;
    uint64_t ignored = (policy->ignore_daemonsets_utilization ? STW_POD_DAEMON : 0) |
                       (policy->ignore_mirror_pods_utilization ? STW_POD_MIRROR : 0);
    int64_t room = scene->snapshot->allocatable[column][sim->models[node]], held = room - sim->free[column][node];

    if (!room)
        return NAN;
    if (ignored || scene->has_long_terminating_pods) {
        STW_EACH_POD_ON (pod, sim, node) {
            const stw_class *class = stw_class_of(scene->snapshot, pod);

            if (stw_class_has(class, ignored))
                room -= stw_demand_for(class->holds, column);
            if (stw_class_has(class, ignored) || stw_is_long_terminating(policy, class->details))
                held -= stw_demand_for(class->holds, column);
        }
    }
    if (room <= 0)
        return held ? INFINITY : 0;
    return (double)held / (double)room;
}

static stw_utilization measure(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    const stw_amount *gpus = stw_gpus_of(scene->snapshot->models[sim->models[node]]);

    if (gpus) {
        uint32_t column = stw_column_of(scene->snapshot, gpus->resource);

        return (stw_utilization){column == STW_NONE ? 0 : share_of(scene, sim, node, column),
                                 scene->policy->scale_down_gpu_utilization_threshold, gpus->resource};
    }
    if (stw_has_own_devices(sim, node))
        return stw_device_utilization(scene, sim, node);

    double cpu = share_of(scene, sim, node, STW_CPU), memory = share_of(scene, sim, node, STW_MEMORY);
    bool by_cpu = isnan(cpu) || cpu >= memory;

    return (stw_utilization){by_cpu ? cpu : memory, scene->policy->scale_down_utilization_threshold,
                             scene->snapshot->resources.items[by_cpu ? STW_CPU : STW_MEMORY]};
}

stw_utilization stw_utilization_of(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    stw_utilization utilization = measure(scene, sim, node);

    if (node < scene->census->node_count && stw_is_karpenters(&scene->pools, node))
        utilization.threshold = NAN;
    return utilization;
}

unsigned stw_ineligibilities(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    if (stw_is_karpenters(&scene->pools, node))
        return stw_karpenter_ineligibilities(scene, node);

    const stw_policy *policy = scene->policy;
    const stw_node *row = scene->census->nodes[node];
    stw_utilization utilization = stw_utilization_of(scene, sim, node);

    return stw_reason_if(!stw_group_of(scene, node), STW_NOT_AUTOSCALED) |
           stw_reason_if(!policy->scale_down_enabled, STW_OTHER_REASON) |
           stw_reason_if(stw_is_starting(policy, row), STW_STILL_STARTING) |
           stw_reason_if(stw_is_being_deleted(policy, row), STW_BEING_DELETED) |
           stw_reason_if(row->flags & STW_NODE_SCALE_DOWN_DISABLED, STW_DISABLED_BY_ANNOTATION) |
           stw_reason_if(isnan(utilization.share), STW_NO_ALLOCATABLE) |
           stw_reason_if(!policy->scale_down_unready_enabled && !stw_is_ready(policy, row), STW_UNREADY_DISABLED) |
           stw_reason_if(!policy->consolidate && stw_is_above_threshold(utilization), STW_NOT_UNDERUTILIZED);
}

stw_node_reason stw_ineligibility(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    unsigned reasons = stw_ineligibilities(scene, sim, node);

    return reasons ? (stw_node_reason)__builtin_ctz(reasons) : STW_REMOVABLE;
}
