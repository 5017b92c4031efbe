#include "planners/scene/evict.h"

#include "kernel/state/matching.h"
#include "kernel/state/value_text.h"
#include "planners/scene/drain_rules.h"

#define NEVER INT64_MAX

/* Only the first toleration that matches counts, as in the taint-eviction controller. */
static stw_time deadline(const stw_pod *pod, const stw_taint *taint, stw_time now)
{
    stw_time start = STW_MAX(taint->added == STW_NO_TIME ? now : taint->added, pod->started);

    STW_EACH_OF (toleration, pod->shape->tolerations)
        if (stw_tolerates(toleration, taint))
            return toleration->seconds > STW_LONGEST_SECONDS ? NEVER
                                                             : start + STW_MAX(toleration->seconds, 0) * STW_SECOND;
    return start;
}

bool stw_is_evicted_by_now(const stw_scene *scene, stw_pod_id pod)
{
    const stw_pod *row = scene->census->pods[pod];

    STW_EACH_OF (taint,
                 row->node && !stw_is_terminating(row) ? scene->census->nodes[scene->census->homes[pod]]->taints : NULL)
        if (taint->effect == STW_NO_EXECUTE && deadline(row, taint, scene->policy->now) <= scene->policy->now)
            return true;
    return false;
}

static stw_eviction eviction_of(stw_arena *arena, const stw_pod *pod, const stw_node *node, stw_time now)
{
    stw_eviction eviction = {pod->key, node->key, NULL, NEVER};
    const stw_taint *cause = NULL;

    STW_EACH_OF (taint, node->taints) {
        if (taint->effect == STW_NO_EXECUTE && deadline(pod, taint, now) < eviction.at) {
            eviction.at = deadline(pod, taint, now);
            cause = taint;
        }
    }
    if (cause)
        eviction.taint = stw_taint_text(arena, cause);
    return eviction;
}

static void let_replaced_pods_end(const stw_scene *scene, stw_simulation *sim)
{
    const stw_census *census = scene->census;

    for (size_t number = 0; scene->is_replaced && number < census->runs.count; number++) {
        const stw_pod_run *run = &census->runs.items[number];

        if (!stw_is_replaced(scene, scene->snapshot->run_class_ids[number]) ||
            stw_is_long_terminating(scene->policy, run->first->details))
            continue;
        for (const stw_pod_id *pod = &census->ids[run->start]; pod < &census->ids[run->start + run->count]; pod++)
            if (sim->nodes[*pod] != STW_NONE && !stw_is_unreachable(census->nodes[census->homes[*pod]]))
                stw_vacate(sim, *pod);
    }
}

stw_pod_ids stw_evict(stw_arena *arena, const stw_scene *scene, stw_simulation *sim, stw_plan *plan)
{
    const stw_census *census = scene->census;
    stw_pod_ids homeless = {0};

    STW_RESERVE(arena, homeless, census->pending_count);
    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        STW_PUSH(arena, homeless, pod);
    for (stw_node_id node = 0; node < census->node_count; node++) {
        if (!stw_evicts(census->nodes[node]))
            continue;
        STW_EACH_RESIDENT (id, census, node) {
            const stw_pod *pod = census->pods[id];
            stw_eviction eviction = eviction_of(arena, pod, census->nodes[node], scene->policy->now);

            if (!pod->node || stw_is_terminating(pod) || eviction.at == NEVER)
                continue;
            STW_PUSH(arena, plan->evictions, eviction);
            if (eviction.at > scene->policy->now)
                continue;
            if (sim->nodes[id] != STW_NONE)
                stw_vacate(sim, id);
            if (pod->shape->owner && !stw_pod_has(pod, STW_POD_DAEMON | STW_POD_MIRROR))
                STW_PUSH(arena, homeless, id);
        }
    }
    STW_SORT(plan->evictions, stw_by_name);
    STW_EACH (pod, scene->displaced) {
        if (sim->nodes[*pod] != STW_NONE) {
            stw_vacate(sim, *pod);
            STW_PUSH(arena, homeless, *pod);
        }
    }
    let_replaced_pods_end(scene, sim);
    return homeless;
}
