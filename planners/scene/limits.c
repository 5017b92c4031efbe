#include "planners/scene/limits.h"

#include <math.h>

#include "kernel/state/matching.h"
#include "planners/scene/karpenter/disruption.h"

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

/* A virtual node has no cores to pay for, and the totals do not bind what Karpenter launches. */
static bool is_exempt(const stw_scene *scene, const stw_limit *limit, stw_model_id model)
{
    stw_offering_id offering = stw_offering_of_model(scene, model);

    if (model >= scene->census->node_count)
        return stw_is_offering(offering) && stw_group_of_offering(scene, offering)->pool;
    return limit->kind != STW_NODE_TOTAL && !stw_is_offering(offering) &&
           stw_is_virtual(scene->snapshot->models[model]);
}

static void add_limit(stw_arena *arena, stw_scene *scene, stw_limit limit)
{
    const stw_snapshot *snapshot = scene->snapshot;
    stw_keys gpu_keys = stw_intern_keys(arena, scene->state->interner, stw_gpu_type_labels);

    limit.shares = STW_NEW(arena, int64_t, snapshot->model_count);
    for (stw_model_id model = 0; model < snapshot->model_count; model++) {
        limit.shares[model] =
            is_exempt(scene, &limit, model) ? 0 : share_of(scene, &limit, snapshot->models[model], &gpu_keys);
        limit.start += model < snapshot->node_count ? limit.shares[model] : 0;
    }
    STW_EACH (offering, scene->groups.offerings)
        if (offering->has_template && offering->upcoming > offering->awaited)
            limit.start += (stw_total)(offering->upcoming - offering->awaited) *
                           limit.shares[stw_model_of_template(snapshot, offering->template)];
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

stw_limit_usage stw_usage_start(stw_arena *arena, const stw_scene *scene)
{
    size_t limits = scene->limits.count;
    stw_limit_usage usage = {scene,
                             STW_NEW(arena, stw_offering_usage, stw_offering_count(scene)),
                             STW_NEW(arena, stw_group_usage, scene->groups.list.count),
                             STW_NEW(arena, stw_total, limits),
                             STW_NEW(arena, stw_total, limits),
                             NULL,
                             STW_NEW(arena, stw_total, scene->pools.limit_count)};

    for (size_t index = 0; index < limits; index++)
        usage.peak[index] = scene->limits.items[index].start;
    STW_EACH_OFFERING (id, scene)
        usage.offerings[id.index].prepaid = stw_offering_at(scene, id)->upcoming;
    STW_EACH (group, scene->groups.list)
        for (size_t index = 0; group->pool && index < group->pool->limits.count; index++)
            stw_held_in(&usage, group->pool)[index] = group->pool->limits.items[index].held;
    return usage;
}

stw_limit_usage stw_usage_copy(stw_arena *arena, const stw_limit_usage *usage)
{
    const stw_scene *scene = usage->scene;

    return (stw_limit_usage){scene,
                             STW_COPY(arena, usage->offerings, stw_offering_count(scene)),
                             STW_COPY(arena, usage->groups, scene->groups.list.count),
                             STW_COPY(arena, usage->peak, scene->limits.count),
                             STW_COPY(arena, usage->gone, scene->limits.count),
                             usage->shunned,
                             STW_COPY(arena, usage->held, scene->pools.limit_count)};
}

const stw_pool_total *stw_pool_limit_against(const stw_limit_usage *usage, stw_offering_id offering)
{
    const stw_pool *pool = stw_group_of_offering(usage->scene, offering)->pool;
    const stw_total *held = stw_held_in(usage, pool);

    STW_EACH (limit, pool->limits)
        if (*held++ + stw_share_of_limit(limit, stw_template_of_offering(usage->scene, offering)->node.capacity) >
            limit->most)
            return limit;
    return NULL;
}

const stw_pool_total *stw_passed_pool_limit(const stw_limit_usage *usage, stw_group_id group)
{
    const stw_pool *pool = usage->scene->groups.list.items[group].pool;

    for (size_t index = 0; pool && stw_added_to(usage, group) && index < pool->limits.count; index++)
        if (stw_held_in(usage, pool)[index] > pool->limits.items[index].most)
            return &pool->limits.items[index];
    return NULL;
}

static void charge_pool(stw_limit_usage *usage, const stw_pool *pool, const stw_node *node, int change)
{
    stw_total *held = stw_held_in(usage, pool);

    STW_EACH (limit, pool->limits)
        *held++ += (stw_total)change * stw_share_of_limit(limit, node->capacity);
}

static const char *why_not_grow(const stw_limit_usage *usage, stw_offering_id offering)
{
    static const char *const reached[] = {
        [STW_NODE_TOTAL] = "max total nodes in cluster reached",
        [STW_CORE_TOTAL] = "max cluster cpu limit reached",
        [STW_MEMORY_TOTAL] = "max cluster memory limit reached",
        [STW_GPU_TOTAL] = "max cluster gpu limit reached",
    };
    const stw_scene *scene = usage->scene;
    stw_group_id id = stw_offering_at(scene, offering)->group;
    stw_model_id model = stw_model_of_offering(scene, offering);

    if (scene->groups.list.items[id].pool) {
        const stw_pool_total *limit = stw_pool_limit_against(usage, offering);

        return limit ? limit->reached : NULL;
    }
    if (scene->groups.list.items[id].size + stw_added_to(usage, id) >= scene->groups.list.items[id].max_size)
        return "max node group size reached";
    for (size_t index = 0; index < scene->limits.count; index++) {
        int64_t share = scene->limits.items[index].shares[model];

        if (share && usage->peak[index] + share > scene->limits.items[index].most)
            return reached[scene->limits.items[index].kind];
    }
    return NULL;
}

const char *stw_why_not_open(const stw_limit_usage *usage, stw_offering_id offering)
{
    if (!stw_offering_at(usage->scene, offering)->has_template)
        return "no node template";
    if (stw_is_next_prepaid(usage, offering))
        return NULL;
    if (!stw_offering_at(usage->scene, offering)->is_for_sale)
        return "no more such nodes are on their way";
    return stw_is_shunned(usage, offering) ? "another sort of node is cheaper" : why_not_grow(usage, offering);
}

static void grow(stw_limit_usage *usage, stw_offering_id offering, int change)
{
    const stw_scene *scene = usage->scene;
    stw_model_id model = stw_model_of_offering(scene, offering);
    const stw_pool *pool = stw_group_of_offering(scene, offering)->pool;

    if (pool)
        charge_pool(usage, pool, scene->snapshot->models[model], change);
    usage->offerings[offering.index].added += change;
    usage->groups[stw_offering_at(scene, offering)->group].added += change;
    for (size_t index = 0; index < scene->limits.count; index++)
        usage->peak[index] += (stw_total)change * scene->limits.items[index].shares[model];
}

void stw_usage_enforce_min_sizes(stw_limit_usage *usage)
{
    for (stw_group_id id = 0; id < usage->scene->groups.list.count; id++) {
        const stw_group *group = &usage->scene->groups.list.items[id];

        while (stw_offering_at(usage->scene, group->usual)->has_template &&
               group->size + stw_added_to(usage, id) < group->min_size && !why_not_grow(usage, group->usual)) {
            usage->offerings[group->usual.index].prepaid++;
            grow(usage, group->usual, 1);
        }
    }
}

void stw_usage_open(stw_limit_usage *usage, stw_offering_id offering, int change)
{
    stw_offering_usage *own = &usage->offerings[offering.index];
    int64_t coming = STW_MAX(own->opened, own->prepaid);

    own->opened += change;
    if (STW_MAX(own->opened, own->prepaid) != coming)
        grow(usage, offering, change);
}

stw_node_reason stw_why_not_remove(const stw_limit_usage *usage, stw_node_id node)
{
    const stw_scene *scene = usage->scene;
    stw_group_id id = scene->groups.of_node[node];

    if (scene->groups.list.items[id].pool)
        return stw_budgets_allow(scene, node, usage->groups[id].removed) ? STW_REMOVABLE : STW_DISRUPTION_BUDGET_SPENT;
    if (scene->groups.list.items[id].size + stw_added_to(usage, id) - usage->groups[id].removed <=
        scene->groups.list.items[id].min_size)
        return STW_MIN_SIZE_REACHED;
    for (size_t index = 0; index < scene->limits.count; index++) {
        const stw_limit *limit = &scene->limits.items[index];

        if (limit->shares[node] && usage->peak[index] - usage->gone[index] - limit->shares[node] < limit->least)
            return STW_MINIMAL_LIMIT_EXCEEDED;
    }
    return STW_REMOVABLE;
}

void stw_usage_remove(stw_limit_usage *usage, stw_node_id node, int change)
{
    const stw_scene *scene = usage->scene;

    if (scene->policy->consolidate && stw_pool_of(scene, node) && !stw_is_on_its_way_out(scene, node))
        charge_pool(usage, stw_pool_of(scene, node), scene->census->nodes[node], -change);
    if (scene->groups.of_node[node] != STW_NONE) {
        usage->groups[scene->groups.of_node[node]].removed += change;
        usage->offerings[scene->groups.offering_of_node[node].index].removed += change;
    }
    for (size_t index = 0; index < scene->limits.count; index++)
        usage->gone[index] += (stw_total)change * scene->limits.items[index].shares[node];
}

static int64_t net_nodes(const stw_limit_usage *usage, stw_offering_id offering)
{
    return usage->offerings[offering.index].added - usage->offerings[offering.index].removed;
}

double stw_net_weight(const stw_limit_usage *usage)
{
    double net = 0;

    STW_EACH_OFFERING (id, usage->scene)
        net += stw_offering_at(usage->scene, id)->weight * (double)net_nodes(usage, id);
    return net;
}

bool stw_has_prices(const stw_scene *scene)
{
    STW_EACH (offering, scene->groups.offerings)
        if (!isnan(offering->price))
            return true;
    return false;
}

/* A null usage changes no size. */
static double cost_of(const stw_scene *scene, const stw_limit_usage *usage)
{
    double cost = 0;

    STW_EACH_OFFERING (id, scene) {
        const stw_offering *offering = stw_offering_at(scene, id);
        int64_t size = offering->size + (usage ? net_nodes(usage, id) : 0);

        cost += size ? offering->price * (double)size : 0;
    }
    return stw_has_prices(scene) ? cost : NAN;
}

double stw_cost_before(const stw_scene *scene)
{
    return cost_of(scene, NULL);
}

double stw_cost_after(const stw_limit_usage *usage)
{
    return cost_of(usage->scene, usage);
}
