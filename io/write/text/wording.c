#include "io/write/text/wording.h"

#include <math.h>

typedef STW_LIST(char) letters;

static void append(stw_arena *arena, letters *text, const char *more)
{
    size_t size = strlen(more);

    STW_RESERVE(arena, *text, size + 1);
    memcpy(text->items + text->count, more, size + 1);
    text->count += size;
}

const char *stw_digits(stw_arena *arena, size_t count)
{
    const char *rest = "";

    for (; count >= 1000; count /= 1000)
        rest = stw_format(arena, ",%03zu%s", count % 1000, rest);
    return stw_format(arena, "%zu%s", count, rest);
}

const char *stw_counted(stw_arena *arena, size_t count, const char *noun)
{
    return stw_format(arena, "%s %s%s", stw_digits(arena, count), noun, count == 1 ? "" : "s");
}

/* In whole cents, so that the process's locale has no say. */
const char *stw_money(stw_arena *arena, double per_hour)
{
    if (!(fabs(per_hour) < 1e15))
        return "";

    size_t cents = (size_t)llround(fabs(per_hour) * 100);

    return stw_format(arena, "%s$%s.%02zu/h", per_hour < 0 && cents ? "-" : "", stw_digits(arena, cents / 100),
                      cents % 100);
}

const char *stw_some_names(stw_arena *arena, const stw_names *names, size_t most)
{
    size_t shown = most ? STW_MIN(most, names->count) : names->count;
    letters text = {0};

    append(arena, &text, "");
    for (size_t index = 0; index < shown; index++) {
        append(arena, &text, index ? ", " : "");
        append(arena, &text, names->items[index]);
    }
    if (shown < names->count)
        append(arena, &text, stw_format(arena, " and %s more", stw_digits(arena, names->count - shown)));
    return text.items;
}

const char *stw_reason_words(stw_node_reason reason)
{
    static const char *const words[STW_NODE_REASON_COUNT] = {
        [STW_REMOVABLE] = "it can go",
        [STW_NOT_AUTOSCALED] = "no autoscaler may remove it",
        [STW_MIN_SIZE_REACHED] = "its group is at its minimum size",
        [STW_OTHER_REASON] = "it takes pods in this plan or may have to, or the flags keep it",
        [STW_STILL_STARTING] = "it is still starting",
        [STW_BEING_DELETED] = "it is being deleted already",
        [STW_DISABLED_BY_ANNOTATION] = "an annotation forbids its removal",
        [STW_NO_ALLOCATABLE] = "it has no allocatable cpu or memory",
        [STW_UNREADY_DISABLED] = "it is not ready, and such nodes are kept",
        [STW_NOT_CONSOLIDATABLE] = "its NodePool's consolidateAfter has not passed",
        [STW_NOT_EMPTY] = "its NodePool removes only empty nodes",
        [STW_UNKNOWN_OFFERING] = "its instance type, zone or capacity type is unknown",
        [STW_DISRUPTION_BUDGET_SPENT] = "its NodePool's disruption budget allows no more",
        [STW_NOT_UNDERUTILIZED] = "it is above the utilization threshold",
        [STW_BLOCKED_BY_POD] = "a pod on it cannot be evicted",
        [STW_NOT_WORTH_THE_MOVES] = "a day of it costs less than its restarts, by --move-cost",
        [STW_NO_PLACE_TO_MOVE_PODS] = "a pod on it fits nowhere else",
        [STW_BLOCKED_BY_ON_COMPLETION_POD] = "a pod on it must finish first",
        [STW_MINIMAL_LIMIT_EXCEEDED] = "the cluster would fall below its minimum totals",
    };

    return words[reason];
}

static const struct {
    const char *words, *remedy;
} drainabilities[STW_DRAINABILITY_COUNT] = {
    [STW_VANISHES] = {"needs no other node", ""},
    [STW_MOVES] = {"can move", ""},
    [STW_WAITS] = {"must finish first",
                   "wait, or annotate the pods with cluster-autoscaler.kubernetes.io/safe-to-evict=true"},
    [STW_CONTROLLER_NOT_FOUND] = {"has lost its controller", "restore the controller, or delete its pods"},
    [STW_MIN_REPLICAS_REACHED] = {"has too few replicas", "add replicas, or lower --min-replica-count"},
    [STW_NOT_REPLICATED] = {"has no known controller",
                            "annotate the pods with cluster-autoscaler.kubernetes.io/safe-to-evict=true"},
    [STW_UNMOVABLE_SYSTEM_POD] = {"is in kube-system with no budget", "give it a PodDisruptionBudget"},
    [STW_NOT_SAFE_TO_EVICT] = {"is marked not safe to evict",
                               "remove the annotation safe-to-evict=false or karpenter.sh/do-not-disrupt"},
    [STW_LOCAL_STORAGE_REQUESTED] =
        {"uses local storage",
         "name its volumes in the annotation cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"},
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

const char *stw_blocker_remedy(stw_arena *arena, const stw_blocker *blocker, bool kubectl_rules)
{
    if (blocker->is_karpenters && remedy_under_karpenter(blocker))
        return remedy_under_karpenter(blocker);
    if (blocker->reason == STW_MIN_SIZE_REACHED)
        return "lower its minSize";
    if (blocker->reason == STW_NOT_WORTH_THE_MOVES)
        return "lower --move-cost";
    if (blocker->reason == STW_DISABLED_BY_ANNOTATION)
        return "remove cluster-autoscaler.kubernetes.io/scale-down-disabled or karpenter.sh/do-not-disrupt";
    if (blocker->drainability == STW_NOT_REPLICATED && kubectl_rules)
        return "delete the pod, or drain with --force; nothing will replace it";
    if (blocker->drainability == STW_NOT_REPLICATED && stw_is(blocker->subject.kind, "Pod"))
        return "delete it, or annotate it with cluster-autoscaler.kubernetes.io/safe-to-evict=true";
    if (blocker->budget)
        return stw_format(arena, "%s %s", drainabilities[blocker->drainability].remedy, blocker->budget);
    return drainabilities[blocker->drainability].remedy;
}

const char *stw_blockers_headline(stw_arena *arena, const stw_overview *overview)
{
    const char *cost = stw_money(arena, overview->pinned_cost), *noun = "workload";

    STW_EACH (blocker, overview->blockers)
        if (blocker->reason != STW_BLOCKED_BY_POD && blocker->reason != STW_BLOCKED_BY_ON_COMPLETION_POD)
            noun = "blocker";
    return stw_format(arena, "%s pin%s %s%s%s", stw_counted(arena, overview->blockers.count, noun),
                      overview->blockers.count == 1 ? "s" : "", stw_counted(arena, overview->pinned_nodes, "node"),
                      *cost ? ", " : "", cost);
}

typedef struct {
    const char *reason;
    stw_names groups;
} shared_refusal;

/* A limit stops a node that would take the pod, while a cordon, a taint or a selector only says that the group is for
 * other pods. */
size_t stw_nearness(const char *reason)
{
    static const char *const far[] = {"no node template", "the NodePool", "were unschedulable", "taint",
                                      "Pod's node affinity"};

    for (size_t index = 0; index < STW_COUNT_OF(far); index++)
        if (strstr(reason, far[index]))
            return index;
    return STW_COUNT_OF(far) + stw_starts_with(reason, "max ");
}

static int nearest_first(const void *one, const void *other)
{
    const shared_refusal *first = one, *second = other;

    if (stw_nearness(first->reason) != stw_nearness(second->reason))
        return STW_ORDER(stw_nearness(second->reason), stw_nearness(first->reason));
    if (first->groups.count != second->groups.count)
        return STW_ORDER(second->groups.count, first->groups.count);
    return strcmp(first->reason, second->reason);
}

static const char *word_group_refusals(stw_arena *arena, const stw_impasse *why, bool in_full)
{
    STW_LIST(shared_refusal) shared = {0};
    letters text = {0};

    STW_EACH (refusal, why->groups) {
        size_t index = 0;

        while (index < shared.count && strcmp(shared.items[index].reason, refusal->reason) != 0)
            index++;
        if (index == shared.count)
            STW_PUSH(arena, shared, (shared_refusal){.reason = refusal->reason});
        STW_PUSH(arena, shared.items[index].groups, refusal->group);
    }
    STW_SORT(shared, nearest_first);
    append(arena, &text, "");
    STW_EACH (each, shared) {
        const char *groups = !in_full && each->groups.count > 1 ? stw_counted(arena, each->groups.count, "group")
                                                                : stw_some_names(arena, &each->groups, 0);

        append(arena, &text, stw_format(arena, "%s%s (%s)", text.count ? "; " : "", each->reason, groups));
        if (!in_full)
            break;
    }
    return text.items;
}

const char *stw_group_refusals(stw_arena *arena, stw_map *worded, const stw_impasse *why, bool in_full)
{
    stw_map_value *known = STW_MAP_AT(arena, worded, why->groups.items, in_full);

    if (!known->constant)
        known->constant = word_group_refusals(arena, why, in_full);
    return known->constant;
}

const char *stw_rehearsal_words(stw_arena *arena, const stw_rehearsal *rehearsal)
{
    const char *tally =
        stw_format(arena, "clean in %s of %s under the simulated scheduler", stw_digits(arena, rehearsal->clean),
                   stw_counted(arena, rehearsal->runs, "rehearsal"));

    if (!rehearsal->stranded_pod)
        return tally;
    if (rehearsal->most_stranded == 1)
        return stw_format(arena, "%s; the worst strands %s", tally, rehearsal->stranded_pod);
    return stw_format(arena, "%s; the worst strands %s and %s more", tally, rehearsal->stranded_pod,
                      stw_digits(arena, rehearsal->most_stranded - 1));
}

const char *stw_assurance(stw_arena *arena, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    if (plan->rehearsal.runs)
        return stw_rehearsal_words(arena, &plan->rehearsal);
    if (!plan->placements.count && !overview->moves)
        return "no pod is placed or moved";
    if (plan->by_scheduler)
        return "pods land where the simulated scheduler puts them";
    return "assumes that each pod lands where listed, which kube-scheduler does not promise";
}

const char *stw_whose_rules(stw_arena *arena, const stw_overview *overview)
{
    size_t nodes = overview->plan->scale_down.count + overview->plan->unremovable.count;

    if (overview->kubectl_rules)
        return "kubectl's rules";
    if (!overview->karpenters)
        return "the autoscaler's rules";
    if (overview->karpenters == nodes)
        return "Karpenter's rules";
    return stw_format(arena, "Karpenter's rules for %s and Cluster Autoscaler's for the rest",
                      stw_counted(arena, overview->karpenters, "node"));
}

const char *stw_variety_words(stw_arena *arena, const stw_variety *variety)
{
    const char *parts[] = {variety->instance_type, variety->zone, variety->capacity_type};
    letters text = {0};

    append(arena, &text, "");
    for (size_t index = 0; index < STW_COUNT_OF(parts); index++)
        if (parts[index])
            append(arena, &text, stw_format(arena, "%s%s", text.count ? ", " : "", parts[index]));
    STW_EACH_OF (label, variety->labels)
        append(arena, &text, stw_format(arena, ", %s=%s", label->key, label->value));
    return text.items;
}

static int by_name(const void *one, const void *other)
{
    return stw_compare_text(*(const stw_str *)one, *(const stw_str *)other);
}

/* Null if the stage adds no node. */
static const char *additions_in(stw_arena *arena, const stw_plan *plan, int number)
{
    stw_names groups = {0};
    letters text = {0};

    STW_EACH (node, plan->new_nodes)
        if (node->stage == number && !node->upcoming)
            STW_PUSH(arena, groups, node->group);
    STW_SORT(groups, by_name);
    for (size_t first = 0, next = 0; first < groups.count; first = next) {
        while (next < groups.count && groups.items[next] == groups.items[first])
            next++;
        append(
            arena, &text,
            stw_format(arena, "%s%s to %s", first ? ", " : "", stw_digits(arena, next - first), groups.items[first]));
    }
    return text.items;
}

stw_stages stw_stage_words(stw_arena *arena, const stw_plan *plan)
{
    stw_stages stages = {0};

    for (int number = 1; number <= STW_MOST_STAGES; number++) {
        stw_stage stage = {number, additions_in(arena, plan, number)};

        if (stage.additions)
            STW_PUSH(arena, stages, stage);
    }
    return stages.count == 1 && stages.items[0].number == 1 ? (stw_stages){0} : stages;
}

const char stw_stages_headline[] = "Add the nodes in stages, and let the scheduler place what it can after each";
