#include "planners/down/scale_down.h"

#include "planners/down/shrink.h"
#include "planners/drain_rules.h"
#include "planners/eligibility.h"

typedef struct {
    stw_node_reason reason;
    stw_pod_id pod;
} verdict;

typedef struct {
    verdict *verdicts;                 /* by node */
    stw_node_ids open, open_underused; /* those whose reason depends on what else goes */
    stw_candidates all, underused;
} sifting;

stw_unremovable stw_staying(const stw_scene *scene, stw_node_id node, stw_node_reason reason, stw_pod_id pod)
{
    return (stw_unremovable){scene->census->nodes[node]->key, reason,
                             pod == STW_NONE ? NULL : scene->census->pods[pod]->key,
                             reason == STW_BLOCKED_BY_POD ? stw_fate_of(scene, pod) : STW_VANISHES};
}

static bool is_at_min_size(const stw_course *course, stw_node_id node)
{
    const stw_group *group = stw_group_of(course->scene, node);

    return group && group->size + stw_added_to(&course->quota, course->scene->groups.of_node[node]) <= group->min_size;
}

static void sift_node(const stw_course *course, sifting *nodes, stw_node_id node)
{
    const stw_scene *scene = course->scene;
    stw_node_reason reason = stw_ineligibility(scene, course->sim, node);
    stw_drain_outlook outlook =
        reason ? (stw_drain_outlook){STW_NONE, STW_NONE, 0} : stw_judge_node(scene, course->sim, node);

    nodes->verdicts[node] = (verdict){outlook.blocker == STW_NONE ? reason : STW_BLOCKED_BY_POD, outlook.blocker};
    if (nodes->verdicts[node].reason)
        return;

    stw_utilization utilization = stw_utilization_of(scene, course->sim, node);
    bool may_go = outlook.waiter == STW_NONE && !stw_has_taken_pods(course, node);

    STW_PUSH(course->arena, nodes->open, node);
    if (may_go && scene->policy->consolidate)
        stw_add_candidate(course, &nodes->all, node);
    if (utilization.share > utilization.threshold)
        return;
    STW_PUSH(course->arena, nodes->open_underused, node);
    if (may_go)
        stw_add_candidate(course, &nodes->underused, node);
}

/* The last reasons, for a node whose pods have just been shown to have a place. */
static verdict why_it_stays(const stw_course *course, stw_node_id node, size_t max_moves)
{
    stw_drain_outlook outlook = stw_judge_node(course->scene, course->sim, node);
    stw_node_reason by_limits = stw_why_not_remove(&course->quota, node);

    if (outlook.waiter != STW_NONE)
        return (verdict){STW_BLOCKED_BY_ON_COMPLETION_POD, outlook.waiter};
    if (stw_has_taken_pods(course, node))
        return (verdict){STW_OTHER_REASON, STW_NONE};
    return (verdict){by_limits || course->moves.count + outlook.moving <= max_moves ? by_limits : STW_OTHER_REASON,
                     STW_NONE};
}

/* Tries each node that is left once more, to remove it or to say why not. Returns whether any went. */
static bool sweep(stw_course *course, const stw_node_ids *nodes, verdict *verdicts, size_t max_moves)
{
    stw_mover mover = stw_mover_start(course);
    size_t departures = course->departures.count;

    STW_EACH (node, *nodes) {
        if (!stw_is_present(course->sim, *node))
            continue;
        stw_trail_commit(course->sim);

        stw_checkpoint before = stw_course_mark(course);
        verdict last = why_it_stays(course, *node, max_moves);

        verdicts[*node] = stw_drain_node(&mover, *node) ? last : (verdict){STW_NO_PLACE_TO_MOVE_PODS, mover.stuck};
        if (verdicts[*node].reason)
            stw_course_undo(course, before);
    }
    return course->departures.count > departures;
}

static stw_course *remove_most(stw_course *course, sifting *nodes, size_t max_moves)
{
    nodes->all.max_moves = nodes->underused.max_moves = max_moves;

    stw_course *best = stw_shrink(course, &nodes->underused);

    if (best == course && nodes->open.count)
        best = stw_course_copy(course->arena, course);
    while (sweep(best, &nodes->open_underused, nodes->verdicts, max_moves))
        continue;
    if (!course->scene->policy->consolidate)
        return best;
    /* It starts from the finished plan without consolidation, so it is never dearer. */
    best = stw_consolidate(course, best, &nodes->all);
    while (sweep(best, &nodes->open, nodes->verdicts, max_moves))
        continue;
    return best;
}

static bool saves_enough(const stw_course *before, const stw_course *after)
{
    double cost = stw_net_weight(&before->quota), saving = cost - stw_net_weight(&after->quota);

    STW_EACH (group, before->scene->groups.list)
        cost += group->weight * (double)group->size;
    return saving >= cost * before->scene->policy->min_savings / 100 - STW_LEAST_WEIGHT;
}

stw_course *stw_scale_down(stw_course *course, stw_plan *plan)
{
    const stw_scene *scene = course->scene;
    size_t node_count = scene->census->node_count;
    sifting nodes = {.verdicts = STW_NEW(course->arena, verdict, node_count)};

    for (stw_node_id node = 0; node < node_count; node++)
        sift_node(course, &nodes, node);

    stw_course *best =
        remove_most(course, &nodes, scene->policy->max_moves < 0 ? SIZE_MAX : (size_t)scene->policy->max_moves);

    if (best->moves.count && !saves_enough(course, best))
        best = remove_most(course, &nodes, 0);
    STW_RESERVE(best->arena, plan->unremovable, node_count - best->departures.count);
    for (stw_node_id node = 0; node < node_count; node++) {
        verdict why = is_at_min_size(best, node) ? (verdict){STW_MIN_SIZE_REACHED, STW_NONE} : nodes.verdicts[node];

        if (stw_is_present(best->sim, node))
            STW_PUSH(best->arena, plan->unremovable, stw_staying(scene, node, why.reason, why.pod));
    }
    return best;
}
