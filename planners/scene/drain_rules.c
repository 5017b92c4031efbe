#include "planners/scene/drain_rules.h"

#include "kernel/base/parallel.h"
#include "kernel/state/matching.h"
#include "planners/scene/karpenter/disruption.h"

#define CLASSES_A_TASK 256

/* One class on trial. */
typedef struct {
    const stw_scene *scene;
    const stw_class *class;
    const stw_numbers *pdbs;
    stw_arena *arena;
} trial;

static stw_kind kind_of(const stw_owner *owner)
{
    return owner ? stw_kind_named(owner->kind, stw_size(owner->kind)) : STW_KIND_COUNT;
}

static const stw_workload *find_controller(const trial *it, stw_kind kind)
{
    return stw_state_controller(it->scene->state, kind, it->class->shape, it->arena);
}

/* Where the input has none of a kind, a controller's absence proves nothing. */
static bool is_listed(const trial *it, stw_kind kind)
{
    return stw_state_count(it->scene->state, kind) > 0 && !it->scene->policy->unlisted_kinds[kind];
}

static bool is_controller_checked(const trial *it, stw_kind kind)
{
    bool of_daemon = stw_class_has(it->class, STW_POD_DAEMON);

    switch (kind) {
    case STW_REPLICATION_CONTROLLERS:
        return true;
    case STW_DAEMON_SETS:
        return stw_is(it->class->shape->owner->api_group, "apps");
    case STW_STATEFUL_SETS:
        return stw_is(it->class->shape->owner->api_group, "apps") && !of_daemon;
    case STW_REPLICA_SETS:
    case STW_JOBS:
        return !of_daemon;
    default:
        return false;
    }
}

/* STW_MOVES where the controller gives no cause to block. */
static stw_drainability judge_controller(const trial *it, stw_kind kind)
{
    if (!is_controller_checked(it, kind) || !is_listed(it, kind))
        return STW_MOVES;

    const stw_workload *controller = find_controller(it, kind);
    bool has_replicas = kind == STW_REPLICA_SETS || kind == STW_REPLICATION_CONTROLLERS;

    if (!controller)
        return STW_CONTROLLER_NOT_FOUND;
    return has_replicas && controller->replicas < it->scene->policy->min_replica_count ? STW_MIN_REPLICAS_REACHED
                                                                                       : STW_MOVES;
}

static stw_drainability judge_budgets(const trial *it)
{
    STW_EACH (budget, *it->pdbs)
        if (it->scene->pdbs[*budget]->disruptions_allowed < 1)
            return STW_NOT_ENOUGH_PDB;
    return STW_MOVES;
}

static stw_drainability as_autoscaler(const trial *it)
{
    const stw_policy *policy = it->scene->policy;
    const stw_class *class = it->class;
    stw_kind kind = kind_of(class->shape->owner);
    bool is_strict = policy->skip_nodes_with_custom_controller_pods;
    bool is_known = kind == STW_REPLICA_SETS || kind == STW_REPLICATION_CONTROLLERS || kind == STW_JOBS ||
                    kind == STW_STATEFUL_SETS;

    if (stw_class_has(class, STW_POD_MIRROR) || stw_is_long_terminating(policy, class->details))
        return STW_VANISHES;

    stw_drainability by_controller = is_strict ? judge_controller(it, kind) : STW_MOVES;

    if (by_controller != STW_MOVES)
        return by_controller;
    if (stw_class_has(class, STW_POD_DAEMON))
        return STW_VANISHES;
    if (stw_class_has(class, STW_POD_SAFE_TO_EVICT))
        return STW_MOVES;
    if (stw_class_has(class, STW_POD_EVICT_ON_COMPLETION))
        return STW_WAITS;
    if (!class->shape->owner || (is_strict && !is_known))
        return STW_NOT_REPLICATED;
    if (policy->skip_nodes_with_system_pods && stw_is(class->shape->namespace_name, "kube-system") && !it->pdbs->count)
        return STW_UNMOVABLE_SYSTEM_POD;
    if (stw_class_has(class, STW_POD_NOT_SAFE_TO_EVICT))
        return STW_NOT_SAFE_TO_EVICT;
    if (policy->skip_nodes_with_local_storage && stw_class_has(class, STW_POD_LOCAL_STORAGE))
        return STW_LOCAL_STORAGE_REQUESTED;
    return judge_budgets(it);
}

static bool is_guarded(const trial *it)
{
    return it->pdbs->count && !stw_class_has(it->class, STW_POD_PHASE_PENDING) &&
           it->class->details->deleted == STW_NO_TIME;
}

static stw_drainability as_eviction_api(const trial *it)
{
    if (!is_guarded(it))
        return STW_MOVES;
    if (it->pdbs->count > 1)
        return STW_MULTIPLE_PDBS;

    const stw_pdb *budget = it->scene->pdbs[it->pdbs->items[0]];
    bool is_met = budget->desired_healthy > 0 && budget->current_healthy >= budget->desired_healthy;

    return !stw_class_has(it->class, STW_POD_READY) && (budget->always_evicts_unhealthy || is_met) ? STW_MOVES
                                                                                                   : judge_budgets(it);
}

static bool is_passed_over_by_kubectl(const stw_class *class)
{
    const stw_owner *owner = class->shape->owner;

    return stw_class_has(class, STW_POD_MIRROR) ||
           (kind_of(owner) == STW_DAEMON_SETS && stw_is(owner->api_group, "apps"));
}

/* `kubectl drain --ignore-daemonsets --delete-emptydir-data`. */
static stw_drainability as_kubectl(const trial *it)
{
    if (stw_class_has(it->class, STW_POD_MIRROR))
        return STW_VANISHES;
    if (is_passed_over_by_kubectl(it->class))
        return is_listed(it, STW_DAEMON_SETS) && !find_controller(it, STW_DAEMON_SETS) ? STW_CONTROLLER_NOT_FOUND
                                                                                       : STW_VANISHES;
    if (!it->class->shape->owner)
        return STW_NOT_REPLICATED;
    if (stw_is_long_terminating(it->scene->policy, it->class->details))
        return STW_STUCK_TERMINATING;

    stw_drainability drainability = as_eviction_api(it);

    /* The pod of another API group's DaemonSet is evicted like any other, but belongs to its node. */
    return drainability == STW_MOVES && kind_of(it->class->shape->owner) == STW_DAEMON_SETS ? STW_VANISHES
                                                                                            : drainability;
}

static stw_drainability judge_class(const trial *it, stw_class_id id)
{
    stw_drainability drainability = it->scene->policy->rules == STW_KUBECTL_RULES ? as_kubectl(it) : as_autoscaler(it);

    if (drainability != STW_MOVES)
        return drainability;
    if (it->pdbs->count > 1 && is_guarded(it))
        return STW_MULTIPLE_PDBS;
    return stw_is_replaced(it->scene, id) ? STW_VANISHES : STW_MOVES;
}

static bool is_undisruptable(const stw_pod *pod, stw_time now)
{
    stw_duration duration = pod->details->undisrupted;

    return duration && !stw_is_terminating(pod) &&
           (duration == STW_FOR_LIFE || !stw_pod_has(pod, STW_POD_HAS_START_TIME) || pod->started + duration > now);
}

static stw_drainability by_start_and_node(const stw_scene *scene, stw_pod_id id, stw_drainability of_its_class)
{
    const stw_pod *pod = scene->census->pods[id];

    if (scene->policy->rules == STW_AUTOSCALER_RULES)
        return is_undisruptable(pod, scene->policy->now) ? STW_NOT_SAFE_TO_EVICT : of_its_class;
    if (pod->node && stw_is_unreachable(scene->census->nodes[scene->census->homes[id]]) &&
        !is_passed_over_by_kubectl(stw_class_of(scene->snapshot, id)))
        return STW_KUBELET_UNREACHABLE;
    return of_its_class;
}

stw_drainability stw_judge_singly(const stw_scene *scene, stw_pod_id id, stw_drainability of_its_class)
{
    stw_drainability drainability = by_start_and_node(scene, id, of_its_class);

    return drainability == STW_MOVES && stw_gang_of(&scene->gangs, id) ? STW_GANG_MEMBER : drainability;
}

typedef struct {
    stw_scene *scene;
    stw_arena **arenas; /* by worker */
} judging;

static void judge_some(void *context, size_t first, size_t end, int worker)
{
    const judging *work = context;
    stw_scene *scene = work->scene;
    trial it = {.scene = scene, .arena = work->arenas[worker]};
    stw_numbers found = {0};

    for (size_t id = first; id < end; id++) {
        it.class = &scene->snapshot->classes.items[id];
        it.pdbs = &scene->pdbs_over[id];
        stw_prefetch_classes_after(it.class, scene->snapshot);
        stw_selector_index_find(it.arena, &scene->pdb_index, it.class->shape->namespace_name, it.class->labels, &found);
        STW_EACH (budget, found)
            if (scene->pdbs[*budget]->namespace_name == it.class->shape->namespace_name &&
                stw_selects(scene->pdbs[*budget]->selector, it.class->labels))
                STW_PUSH(it.arena, scene->pdbs_over[id], *budget);
        if (scene->drainabilities)
            scene->drainabilities[id] = judge_class(&it, (stw_class_id)id);
        if (scene->pools.drainabilities)
            scene->pools.drainabilities[id] = stw_judge_as_karpenter(scene, it.class, it.pdbs);
    }
}

static void prepare_for_drains(stw_arena *arena, stw_scene *scene)
{
    size_t classes = scene->snapshot->classes.count;

    scene->drainabilities = STW_NEW(arena, stw_drainability, classes);
    if (scene->pools.count && scene->policy->rules == STW_AUTOSCALER_RULES)
        scene->pools.drainabilities = STW_NEW(arena, stw_drainability, classes);
    STW_EACH (class, scene->snapshot->classes) {
        scene->has_long_terminating_pods |= stw_is_long_terminating(scene->policy, class->details);
        scene->has_pods_to_judge_singly |= class->details->undisrupted != 0;
    }
    for (stw_node_id node = 0; scene->policy->rules == STW_KUBECTL_RULES && node < scene->census->node_count; node++)
        scene->has_pods_to_judge_singly |= stw_is_unreachable(scene->census->nodes[node]);
    stw_find_replaced(arena, scene);
}

void stw_judge_classes(stw_arena *arena, stw_scene *scene)
{
    size_t classes = scene->snapshot->classes.count;
    int threads = stw_threads_for(scene);
    judging work = {scene, .arenas = stw_arena_children(arena, (size_t)threads)};

    scene->pdbs = (const stw_pdb **)stw_state_sorted(arena, scene->state, STW_PDBS);
    scene->pdbs_over = STW_NEW(arena, stw_numbers, classes);
    for (uint32_t index = 0; index < stw_state_count(scene->state, STW_PDBS); index++)
        stw_selector_index_add(arena, &scene->pdb_index, scene->pdbs[index]->namespace_name,
                               scene->pdbs[index]->selector, index);
    if (scene->snapshot->options.moves_pods)
        prepare_for_drains(arena, scene);
    stw_parallel_ranges(threads, classes, CLASSES_A_TASK, judge_some, &work);
}

void stw_prefetch_pdbs(const stw_scene *scene, stw_node_id node)
{
    STW_EACH_RESIDENT (pod, scene->census, node) {
        stw_prefetch(&scene->drainabilities[scene->snapshot->class_ids[pod]]);
        stw_prefetch(stw_pdbs_over(scene, pod)->items);
    }
}

stw_drain_outlook stw_judge_node(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    stw_drain_outlook outlook = {STW_NONE, STW_NONE, 0};

    STW_EACH_POD_ON (pod, sim, node) {
        stw_drainability drainability = stw_drainability_on(scene, pod, node);

        outlook.moving += drainability == STW_MOVES;
        if (drainability == STW_WAITS)
            outlook.waiter = stw_first_by_name(scene->census, outlook.waiter, pod);
        if (drainability >= STW_FIRST_BLOCKER)
            outlook.blocker = stw_first_by_name(scene->census, outlook.blocker, pod);
    }
    return outlook;
}
