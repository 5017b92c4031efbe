#include "planners/scene/limits.h"

#include "kernel/state/matching.h"

static const char *const gpu_type_labels[] = {"cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator",
                                              "kubernetes.azure.com/accelerator", "cluster-api/accelerator", NULL};

static int64_t share_of(const stw_scene *scene, const stw_limit *limit, const stw_node *node, const stw_keys *gpu_keys)
{
    const stw_str *resources = scene->snapshot->resources.items;

    switch (limit->kind) {
    case STW_NODE_TOTAL:
        return 1;
    case STW_CORE_TOTAL:
        return (stw_amount_of(node->capacity, resources[STW_CPU]) + 999) / 1000;
    case STW_MEMORY_TOTAL:
        return stw_amount_of(node->capacity, resources[STW_MEMORY]);
    default:
        return stw_is(stw_first_label(node, gpu_keys), limit->gpu_type) && stw_gpus_of(node) ? stw_gpus_of(node)->amount
                                                                                             : 0;
    }
}

static void add_limit(stw_arena *arena, stw_scene *scene, stw_limit limit)
{
    const stw_snapshot *snapshot = scene->snapshot;
    stw_keys gpu_keys = stw_intern_keys(arena, scene->state->pool, gpu_type_labels);

    limit.shares = STW_NEW(arena, int64_t, snapshot->model_count);
    for (stw_model_id model = 0; model < snapshot->model_count; model++) {
        limit.shares[model] = share_of(scene, &limit, snapshot->models[model], &gpu_keys);
        limit.start += model < snapshot->node_count ? limit.shares[model] : 0;
    }
    for (stw_group_id id = 0; id < scene->groups.list.count; id++) {
        const stw_group *group = &scene->groups.list.items[id];

        if (group->has_template && group->upcoming > group->starting)
            limit.start += (stw_total)(group->upcoming - group->starting) * limit.shares[snapshot->node_count + id];
    }
    STW_PUSH(arena, scene->limits, limit);
}

void stw_find_limits(stw_arena *arena, stw_scene *scene)
{
    const stw_policy *policy = scene->policy;
    const stw_total gibibyte = 1 << 30;

    add_limit(arena, scene,
              (stw_limit){.kind = STW_CORE_TOTAL, NULL, policy->cores_total.least, policy->cores_total.most});
    add_limit(arena, scene,
              (stw_limit){.kind = STW_MEMORY_TOTAL,
                          NULL,
                          gibibyte * policy->memory_total.least,
                          gibibyte * policy->memory_total.most});
    STW_EACH (gpu, policy->gpu_totals)
        add_limit(arena, scene, (stw_limit){.kind = STW_GPU_TOTAL, gpu->type, gpu->range.least, gpu->range.most});
    if (policy->max_nodes_total)
        add_limit(arena, scene, (stw_limit){.kind = STW_NODE_TOTAL, .most = policy->max_nodes_total});
}

stw_quota stw_quota_start(stw_arena *arena, const stw_scene *scene)
{
    size_t groups = scene->groups.list.count, limits = scene->limits.count;
    stw_quota quota = {scene,
                       STW_NEW(arena, int64_t, groups),
                       STW_NEW(arena, int64_t, groups),
                       STW_NEW(arena, stw_total, limits),
                       STW_NEW(arena, stw_total, limits),
                       STW_NEW(arena, int64_t, groups)};

    for (size_t index = 0; index < limits; index++)
        quota.peak[index] = scene->limits.items[index].start;
    for (stw_group_id id = 0; id < groups; id++)
        quota.prepaid[id] = scene->groups.list.items[id].upcoming;
    return quota;
}

stw_quota stw_quota_copy(stw_arena *arena, const stw_quota *quota)
{
    size_t groups = quota->scene->groups.list.count, limits = quota->scene->limits.count;

    return (stw_quota){quota->scene,
                       STW_COPY(arena, quota->opened, groups),
                       STW_COPY(arena, quota->removed, groups),
                       STW_COPY(arena, quota->peak, limits),
                       STW_COPY(arena, quota->gone, limits),
                       quota->prepaid};
}

static int64_t template_share(const stw_quota *quota, size_t limit, stw_group_id group)
{
    return quota->scene->limits.items[limit].shares[quota->scene->snapshot->node_count + group];
}

static const char *why_not_grow(const stw_quota *quota, stw_group_id id)
{
    static const char *const reached[] = {
        [STW_NODE_TOTAL] = "max total nodes in cluster reached",
        [STW_CORE_TOTAL] = "max cluster cpu limit reached",
        [STW_MEMORY_TOTAL] = "max cluster memory limit reached",
        [STW_GPU_TOTAL] = "max cluster gpu limit reached",
    };
    const stw_scene *scene = quota->scene;

    if (scene->groups.list.items[id].size + stw_added_to(quota, id) >= scene->groups.list.items[id].max_size)
        return "max node group size reached";
    for (size_t index = 0; index < scene->limits.count; index++) {
        int64_t share = template_share(quota, index, id);

        if (share && quota->peak[index] + share > scene->limits.items[index].most)
            return reached[scene->limits.items[index].kind];
    }
    return NULL;
}

const char *stw_why_not_open(const stw_quota *quota, stw_group_id group)
{
    if (!quota->scene->groups.list.items[group].has_template)
        return "no node template";
    return stw_is_next_prepaid(quota, group) ? NULL : why_not_grow(quota, group);
}

static void raise_peak(stw_quota *quota, stw_group_id group, int change)
{
    for (size_t index = 0; index < quota->scene->limits.count; index++)
        quota->peak[index] += (stw_total)change * template_share(quota, index, group);
}

void stw_quota_enforce_min_sizes(stw_quota *quota)
{
    for (stw_group_id id = 0; id < quota->scene->groups.list.count; id++) {
        const stw_group *group = &quota->scene->groups.list.items[id];

        while (group->has_template && group->size + stw_added_to(quota, id) < group->min_size &&
               !why_not_grow(quota, id)) {
            quota->prepaid[id]++;
            raise_peak(quota, id, 1);
        }
    }
}

void stw_quota_open(stw_quota *quota, stw_group_id group, int change)
{
    int64_t added = stw_added_to(quota, group);

    quota->opened[group] += change;
    if (stw_added_to(quota, group) != added)
        raise_peak(quota, group, change);
}

stw_node_reason stw_why_not_remove(const stw_quota *quota, stw_node_id node)
{
    const stw_scene *scene = quota->scene;
    stw_group_id id = scene->groups.of_node[node];

    if (scene->groups.list.items[id].size + stw_added_to(quota, id) - quota->removed[id] <=
        scene->groups.list.items[id].min_size)
        return STW_MIN_SIZE_REACHED;
    for (size_t index = 0; index < scene->limits.count; index++) {
        const stw_limit *limit = &scene->limits.items[index];

        if (limit->shares[node] && quota->peak[index] - quota->gone[index] - limit->shares[node] < limit->least)
            return STW_MINIMAL_LIMIT_EXCEEDED;
    }
    return STW_REMOVABLE;
}

void stw_quota_remove(stw_quota *quota, stw_node_id node, int change)
{
    const stw_scene *scene = quota->scene;

    if (scene->groups.of_node[node] != STW_NONE)
        quota->removed[scene->groups.of_node[node]] += change;
    for (size_t index = 0; index < scene->limits.count; index++)
        quota->gone[index] += (stw_total)change * scene->limits.items[index].shares[node];
}

double stw_net_weight(const stw_quota *quota)
{
    double net = 0;

    for (stw_group_id id = 0; id < quota->scene->groups.list.count; id++)
        net += quota->scene->groups.list.items[id].weight * (double)(stw_added_to(quota, id) - quota->removed[id]);
    return net;
}
