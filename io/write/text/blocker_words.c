#include "io/write/text/blocker_words.h"

#include <inttypes.h>

#include "io/write/text/wording.h"

#define LOCAL_VOLUMES "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"

static const struct {
    const char *words, *remedy;
} drainabilities[STW_DRAINABILITY_COUNT] = {
    [STW_VANISHES] = {"needs no other node", ""},
    [STW_MOVES] = {"no drain rule keeps it", ""},
    [STW_WAITS] = {"must finish first",
                   "wait, or annotate the pods with cluster-autoscaler.kubernetes.io/safe-to-evict=true"},
    [STW_CONTROLLER_NOT_FOUND] = {"has lost its controller", "restore the controller, or delete its pods"},
    [STW_MIN_REPLICAS_REACHED] = {"has too few replicas", "add replicas, or lower --min-replica-count"},
    [STW_NOT_REPLICATED] = {"has no known controller",
                            "annotate the pods with cluster-autoscaler.kubernetes.io/safe-to-evict=true"},
    [STW_UNMOVABLE_SYSTEM_POD] = {"is in kube-system with no budget", "give it a PodDisruptionBudget"},
    [STW_NOT_SAFE_TO_EVICT] = {"is marked not safe to evict",
                               "remove the annotation safe-to-evict=false or karpenter.sh/do-not-disrupt"},
    [STW_LOCAL_STORAGE_REQUESTED] = {"uses local storage", "name its volumes in the annotation " LOCAL_VOLUMES},
    [STW_NOT_ENOUGH_PDB] = {"is under a spent budget", "add ready replicas, or loosen the PodDisruptionBudget"},
    [STW_MULTIPLE_PDBS] = {"is under two budgets", "leave it under just one budget; the first is"},
    [STW_STUCK_TERMINATING] = {"is stuck terminating",
                               "clear its finalizers, or drain with --skip-wait-for-delete-timeout"},
    [STW_KUBELET_UNREACHABLE] = {"would never end, since its kubelet is unreachable",
                                 "revive or delete the node, or taint it node.kubernetes.io/out-of-service"},
    [STW_GANG_MEMBER] = {"runs in a gang, which one eviction would restart",
                         "wait until the gang finishes, or suspend its job"},
};

const char *stw_drainability_words(stw_drainability drainability)
{
    return drainabilities[drainability].words;
}

const char *stw_blocker_cause(stw_arena *arena, const stw_blocker *blocker)
{
    if (blocker->reason == STW_MIN_SIZE_REACHED)
        return "is at its minimum size";
    if (blocker->reason == STW_DISABLED_BY_ANNOTATION)
        return "forbids scale-down";
    if (blocker->reason == STW_DISRUPTION_BUDGET_SPENT)
        return "has a disruption budget that allows no more";
    if (blocker->reason == STW_NOT_EMPTY)
        return "removes only empty nodes";
    if (blocker->drainability == STW_WAITS)
        return stw_drainability_words(STW_WAITS);
    return stw_format(arena, "%s (%s)", stw_drainability_words(blocker->drainability),
                      stw_drainability_name(blocker->drainability));
}

/* Null where the fix is the same under any autoscaler. */
static const char *remedy_under_karpenter(const stw_blocker *blocker)
{
    switch (blocker->reason) {
    case STW_NOT_CONSOLIDATABLE:
        return "wait, or shorten the NodePool's spec.disruption.consolidateAfter";
    case STW_NOT_EMPTY:
        return "set the NodePool's consolidationPolicy to WhenEmptyOrUnderutilized";
    case STW_UNKNOWN_OFFERING:
        return "give its InstanceType, which stowage catalog writes";
    case STW_DISRUPTION_BUDGET_SPENT:
        return "raise the NodePool's spec.disruption.budgets, or wait until its schedule and its unready nodes allow "
               "it";
    default:
        return blocker->reason == STW_DISABLED_BY_ANNOTATION || blocker->drainability == STW_NOT_SAFE_TO_EVICT
                   ? "remove the annotation karpenter.sh/do-not-disrupt"
                   : NULL;
    }
}

static const char *budget_remedy(stw_arena *arena, const stw_pdb *budget)
{
    return stw_format(arena, "%s %s (%s)", drainabilities[STW_NOT_ENOUGH_PDB].remedy, budget->key,
                      budget->has_status ? stw_format(arena, "%" PRId32 " healthy, %" PRId32 " desired",
                                                      budget->current_healthy, budget->desired_healthy)
                                         : "it has no status yet");
}

const char *stw_blocker_remedy(stw_arena *arena, const stw_blocker *blocker, bool kubectl_rules)
{
    if (blocker->is_karpenters && remedy_under_karpenter(blocker))
        return remedy_under_karpenter(blocker);
    if (blocker->reason == STW_MIN_SIZE_REACHED)
        return stw_format(arena, "lower its minSize, which is %" PRId64, blocker->min_size);
    if (blocker->reason == STW_NOT_WORTH_THE_MOVES)
        return "lower --move-cost";
    if (blocker->reason == STW_DISABLED_BY_ANNOTATION)
        return "remove cluster-autoscaler.kubernetes.io/scale-down-disabled or karpenter.sh/do-not-disrupt";
    if (blocker->drainability == STW_NOT_REPLICATED && kubectl_rules)
        return "delete the pod, or drain with --force; nothing will replace it";
    if (blocker->drainability == STW_NOT_REPLICATED && stw_is(blocker->subject.kind, "Pod"))
        return "delete it, or annotate it with cluster-autoscaler.kubernetes.io/safe-to-evict=true";
    if (blocker->volumes)
        return stw_format(
            arena, "if their data may be lost, add %s to the pods' annotation " LOCAL_VOLUMES,
            stw_some_names(arena, &(stw_names){(stw_str *)blocker->volumes, STW_LENGTH(blocker->volumes), 0}, 0));
    if (blocker->budget && blocker->drainability == STW_NOT_ENOUGH_PDB)
        return budget_remedy(arena, blocker->budget);
    if (blocker->budget)
        return stw_format(arena, "%s %s", drainabilities[blocker->drainability].remedy, blocker->budget->key);
    return drainabilities[blocker->drainability].remedy;
}

const char *stw_blocker_worth(stw_arena *arena, const stw_blocker *blocker)
{
    const stw_saving *saving = blocker->saving;

    if (!blocker->held_alone || (saving && stw_is_nothing(saving)))
        return "fix alone saves nothing";
    if (!saving)
        return stw_format(arena, "only blocker of %s", stw_counted(arena, blocker->held_alone, "node"));
    if (saving->per_hour > 0)
        return stw_format(arena, "fix saves %s", stw_money(arena, saving->per_hour));
    return saving->nodes > 0 ? stw_format(arena, "fix frees %s", stw_counted(arena, (size_t)saving->nodes, "node"))
                             : "fix allows smaller nodes";
}

const char *stw_blockers_headline(stw_arena *arena, const stw_blockers *blockers)
{
    const char *noun = "workload";

    STW_EACH (blocker, blockers->list)
        if (blocker->reason != STW_BLOCKED_BY_POD && blocker->reason != STW_BLOCKED_BY_ON_COMPLETION_POD)
            noun = "blocker";
    return stw_format(arena, "%s pin%s %s", stw_counted(arena, blockers->list.count, noun),
                      blockers->list.count == 1 ? "s" : "", stw_counted(arena, blockers->nodes, "node"));
}

const char *stw_stay_particulars(stw_arena *arena, const stw_node_view *node)
{
    const stw_unremovable *stay = node->stay;

    if (node->homeless)
        return stw_format(arena, "no place for %s%s%s", node->homeless, node->refusal ? ": " : "",
                          node->refusal ? node->refusal : "");
    if (!stay->pod || stay->reason == STW_NO_PLACE_TO_MOVE_PODS)
        return "";
    return stw_format(arena, "%s %s", stay->pod,
                      stw_drainability_words(stay->reason == STW_BLOCKED_BY_POD ? stay->pod_reason : STW_WAITS));
}
