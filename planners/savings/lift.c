#include "planners/savings/lift.h"

#include <inttypes.h>

#include "kernel/state/matching.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/workloads.h"
#include "planners/tuning.h"

#define SAFE_TO_EVICT "cluster-autoscaler.kubernetes.io/safe-to-evict"

typedef struct {
    stw_api_server server;
    const stw_scene *scene;
    const stw_blocker *blocker;
    stw_pod_ids pods; /* of its workload, wherever they are */
} lifting;

static stw_pod_ids pods_of(stw_arena *arena, const stw_scene *scene, stw_workload_name workload)
{
    stw_lineages lineages = {.arena = arena, .state = scene->state};
    stw_pod_ids pods = {0};

    for (stw_pod_id pod = 0; pod < scene->census->pod_count; pod++) {
        stw_workload_name own = stw_lineage_of(&lineages, scene->census->pods[pod])->outermost;

        if (own.key == workload.key && own.kind == workload.kind)
            STW_PUSH(arena, pods, pod);
    }
    return pods;
}

static void annotate_pods(const lifting *work, uint64_t cleared, uint64_t set)
{
    STW_EACH (id, work->pods) {
        stw_pod pod = *work->scene->census->pods[*id];
        stw_pod_details details = *pod.details;

        details.flags = (details.flags & ~cleared) | set;
        details.undisrupted = cleared & STW_POD_NOT_SAFE_TO_EVICT ? 0 : details.undisrupted;
        details.local_volumes = cleared & STW_POD_LOCAL_STORAGE ? NULL : details.local_volumes;
        pod.details = STW_INTERN_RECORD(&work->server, details);
        stw_state_put(work->server.state, STW_PODS, &pod);
    }
}

static const char *excuse_volumes(const lifting *work)
{
    const char *names = NULL;

    annotate_pods(work, STW_POD_LOCAL_STORAGE, 0);
    STW_EACH_OF (volume, work->blocker->volumes)
        names = names ? stw_format(work->server.scratch, "%s,%s", names, *volume) : *volume;
    return stw_format(work->server.scratch, "add %s to its pods' annotation " SAFE_TO_EVICT "-local-volumes",
                      names ? names : "its local volumes");
}

static const char *loosen_budget(const lifting *work)
{
    stw_pdb budget = *work->blocker->budget;

    budget.disruptions_allowed = 1;
    budget.desired_healthy = STW_MIN(budget.desired_healthy, STW_MAX(budget.current_healthy - 1, 0));
    stw_state_put(work->server.state, STW_PDBS, &budget);
    return stw_format(work->server.scratch,
                      "loosen the budget %s to allow one disruption (%" PRId32 " healthy, %" PRId32 " desired)",
                      budget.key, budget.current_healthy, work->blocker->budget->desired_healthy);
}

static const char *delete_further_budgets(const lifting *work)
{
    STW_EACH (pod, work->pods)
        STW_EACH (index, *stw_pdbs_over(work->scene, *pod))
            if (work->scene->pdbs[*index] != work->blocker->budget)
                stw_state_delete(work->server.state, STW_PDBS, work->scene->pdbs[*index]->key);
    return stw_format(work->server.scratch, "delete the budgets over its pods, but for %s", work->blocker->budget->key);
}

/* It selects the labels that the pods share. */
static const char *add_budget(const lifting *work)
{
    stw_interner *interner = work->server.state->interner;
    const stw_pod *const *pods = work->scene->census->pods;
    const stw_shape *first = pods[work->pods.items[0]]->shape;
    STW_LIST(stw_requirement) selector = {0};

    STW_EACH_OF (label, first->labels) {
        bool is_shared = true;

        STW_EACH (pod, work->pods)
            is_shared &= stw_label_value(pods[*pod]->shape->labels, label->key) == label->value;
        if (is_shared)
            STW_PUSH(work->server.scratch, selector,
                     (stw_requirement){label->key, STW_INTERN_LIST(interner, &label->value, 1), STW_IN});
    }
    if (!selector.count)
        return NULL;
    stw_state_put(work->server.state, STW_PDBS,
                  &(stw_pdb){.key = stw_named(&work->server,
                                              stw_format(work->server.scratch, "%s (new)", work->blocker->subject.key)),
                             .namespace_name = first->namespace_name,
                             .selector = STW_INTERN_LIST(interner, selector.items, selector.count),
                             .min_available = STW_UNSAID,
                             .max_unavailable = STW_PODS_PORTION(1),
                             .disruptions_allowed = 1,
                             .current_healthy = (int32_t)work->pods.count,
                             .desired_healthy = (int32_t)work->pods.count - 1,
                             .has_status = true});
    return "give it a PodDisruptionBudget with maxUnavailable: 1";
}

static const char *delete_orphans(const lifting *work)
{
    STW_EACH (pod, work->pods)
        if (stw_drainability_of(work->scene, *pod) == STW_CONTROLLER_NOT_FOUND)
            stw_state_delete(work->server.state, STW_PODS, work->scene->census->pods[*pod]->key);
    return "delete its pods, which have lost their controller";
}

static const char *lift_from_pods(stw_alternative *alternative, const lifting *work)
{
    switch (work->blocker->drainability) {
    case STW_WAITS:
    case STW_NOT_REPLICATED:
        annotate_pods(work, STW_POD_EVICT_ON_COMPLETION, STW_POD_SAFE_TO_EVICT);
        return stw_is(work->blocker->subject.kind, "Pod") ? "annotate it with " SAFE_TO_EVICT
                                                            "=true, and start it again elsewhere"
                                                          : "annotate its pods with " SAFE_TO_EVICT "=true";
    case STW_NOT_SAFE_TO_EVICT:
        annotate_pods(work, STW_POD_NOT_SAFE_TO_EVICT, 0);
        return work->blocker->is_karpenters
                   ? "remove its pods' annotation karpenter.sh/do-not-disrupt"
                   : "remove its pods' annotation safe-to-evict=false or karpenter.sh/do-not-disrupt";
    case STW_LOCAL_STORAGE_REQUESTED:
        return excuse_volumes(work);
    case STW_NOT_ENOUGH_PDB:
        return loosen_budget(work);
    case STW_MULTIPLE_PDBS:
        return delete_further_budgets(work);
    case STW_UNMOVABLE_SYSTEM_POD:
        return work->pods.count ? add_budget(work) : NULL;
    case STW_CONTROLLER_NOT_FOUND:
        return delete_orphans(work);
    case STW_MIN_REPLICAS_REACHED:
        alternative->policy.min_replica_count = 0;
        STW_PUSH(alternative->arena, alternative->flags, "--min-replica-count=0");
        return "set --min-replica-count to 0";
    default:
        return NULL;
    }
}

static const char *lift_from_node(stw_state *state, stw_str name)
{
    stw_node node = *(const stw_node *)stw_state_find(state, STW_NODES, name);
    bool is_karpenters = node.flags & STW_NODE_DO_NOT_DISRUPT;

    node.flags &= ~(uint32_t)(STW_NODE_SCALE_DOWN_DISABLED | STW_NODE_DO_NOT_DISRUPT);
    stw_state_put(state, STW_NODES, &node);
    return is_karpenters ? "remove its annotation karpenter.sh/do-not-disrupt"
                         : "remove its annotation cluster-autoscaler.kubernetes.io/scale-down-disabled";
}

static const char *lift_from_pool(stw_state *state, const stw_blocker *blocker)
{
    stw_node_pool pool = *(const stw_node_pool *)stw_state_find(state, STW_NODE_POOLS, blocker->subject.key);
    stw_pool_budget all = {.nodes = STW_PERCENT_PORTION(100), .reasons = STW_EVERY_REASON};

    if (blocker->reason == STW_NOT_EMPTY)
        pool.flags &= ~(uint64_t)STW_POOL_WHEN_EMPTY;
    else
        pool.budgets = STW_INTERN_LIST(state->interner, &all, 1);
    stw_state_put(state, STW_NODE_POOLS, &pool);
    return blocker->reason == STW_NOT_EMPTY ? "set its consolidationPolicy to WhenEmptyOrUnderutilized"
                                            : "give it one disruption budget, of 100%";
}

const char *stw_lift_blocker(stw_alternative *alternative, const stw_plan *plan, const stw_blocker *blocker)
{
    switch (blocker->reason) {
    case STW_MIN_SIZE_REACHED:
        STW_PUSH(alternative->arena, alternative->policy.groups_with_no_minimum, blocker->subject.key);
        return stw_format(alternative->arena, "lower its minSize from %" PRId64 " to 0", blocker->min_size);
    case STW_DISABLED_BY_ANNOTATION:
        return lift_from_node(&alternative->state, blocker->subject.key);
    case STW_DISRUPTION_BUDGET_SPENT:
    case STW_NOT_EMPTY:
        return lift_from_pool(&alternative->state, blocker);
    default:
        return lift_from_pods(alternative, &(lifting){stw_server_of(alternative), plan->scene, blocker,
                                                      pods_of(alternative->arena, plan->scene, blocker->subject)});
    }
}

/* A plan that is cheaper only by chance, or less safe, shows no saving of the blocker's. */
static const stw_saving *saving_without(stw_arena *arena, stw_alternative *alternative, const stw_plan *plan,
                                        const stw_footprint *before, const stw_blocker *blocker)
{
    if (!stw_lift_blocker(alternative, plan, blocker))
        return NULL;
    stw_plan_alternative(alternative);

    stw_saving *saving = STW_NEW(arena, stw_saving, 1);

    if (stw_removes_any(alternative->arena, alternative->plan, &blocker->nodes) &&
        stw_is_cheaper(&alternative->footprint, before) && stw_is_as_safe(&alternative->footprint, before))
        *saving = stw_saving_between(before, &alternative->footprint);
    return saving;
}

void stw_price_blockers(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_plan *plan)
{
    size_t affordable = STW_PODS_FOR_PRICING_BLOCKERS / (plan->summary.pods + 1);
    size_t count = STW_MIN(STW_MIN(affordable, STW_MOST_PRICED_BLOCKERS), plan->blockers.list.count);

    if (!count)
        return;

    stw_footprint before = stw_footprint_of(plan);

    for (size_t index = 0; index < count && plan->blockers.list.items[index].held_alone; index++) {
        stw_alternative *alternative = stw_start_alternative(arena, state, policy);

        plan->blockers.list.items[index].saving =
            saving_without(arena, alternative, plan, &before, &plan->blockers.list.items[index]);
        stw_end_alternative(alternative);
    }
}
