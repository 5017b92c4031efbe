#include "planners/down/scale_down.h"

#include "kernel/base/parallel.h"
#include "planners/down/alone.h"
#include "planners/down/move_cost.h"
#include "planners/down/shrink.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/eligibility.h"

#define NODES_A_TASK 128

typedef struct {
    stw_node_reason reason;
    stw_pod_id pod;
} verdict;

typedef struct {
    verdict *verdicts;                 /* by node */
    stw_node_ids open, open_underused; /* no rule keeps them, so it depends on where their pods can go */
    stw_candidates all, underused;     /* the first only under --consolidate */
    size_t max_moves;
} sifting;

stw_unremovable stw_staying(const stw_scene *scene, stw_node_id node, stw_node_reason reason, stw_pod_id pod)
{
    return (stw_unremovable){scene->census->nodes[node]->key, reason,
                             pod == STW_NONE ? NULL : scene->census->pods[pod]->key,
                             reason == STW_BLOCKED_BY_POD ? stw_drainability_on(scene, pod, node) : STW_VANISHES};
}

static bool is_at_min_size(const stw_course *course, stw_node_id node)
{
    const stw_group *group = stw_group_of(course->scene, node);

    return group && group->size + stw_added_to(&course->usage, course->scene->groups.of_node[node]) <= group->min_size;
}

/* What is found of one node, by itself. */
typedef struct {
    bool is_underused, may_go;
    stw_candidate candidate; /* if it may go */
} finding;

typedef struct {
    const stw_course *course;
    stw_arena *const *arenas;
    verdict *verdicts;
    finding *findings; /* by node; only for one that no rule keeps */
} inspection;

static void inspect_node(const inspection *work, stw_node_id node, stw_arena *arena)
{
    const stw_course *course = work->course;
    const stw_scene *scene = course->scene;
    stw_node_reason reason = stw_ineligibility(scene, course->sim, node);
    stw_drain_outlook outlook =
        reason ? (stw_drain_outlook){STW_NONE, STW_NONE, 0} : stw_judge_node(scene, course->sim, node);
    finding *found = &work->findings[node];

    work->verdicts[node] = (verdict){outlook.blocker == STW_NONE ? reason : STW_BLOCKED_BY_POD, outlook.blocker};
    if (work->verdicts[node].reason)
        return;
    found->may_go = outlook.waiter == STW_NONE && !stw_has_taken_pods(course, node);
    found->is_underused =
        !scene->policy->consolidate || !stw_is_above_threshold(stw_utilization_of(scene, course->sim, node));
    if (found->may_go && !stw_pays_for_moves(scene, node, outlook.moving))
        work->verdicts[node].reason = STW_NOT_WORTH_THE_MOVES;
    else if (found->may_go)
        found->candidate = stw_size_up(arena, course, node);
}

static void inspect_some(void *context, size_t first, size_t end, int worker)
{
    const inspection *work = context;

    for (size_t node = first; node < end; node++)
        inspect_node(work, (stw_node_id)node, work->arenas[worker]);
}

static void list_open_node(const stw_course *course, sifting *nodes, stw_node_id node, const finding *found)
{
    STW_PUSH(course->arena, nodes->open, node);
    if (found->may_go && course->scene->policy->consolidate)
        stw_add_candidate(course, &nodes->all, found->candidate);
    if (found->is_underused)
        STW_PUSH(course->arena, nodes->open_underused, node);
    if (found->may_go && found->is_underused)
        stw_add_candidate(course, &nodes->underused, found->candidate);
}

/* Why a node must stay even if its pods have a place, or STW_REMOVABLE. */
static verdict why_it_stays(const stw_course *course, stw_node_id node, size_t max_moves)
{
    stw_drain_outlook outlook = stw_judge_node(course->scene, course->sim, node);
    stw_node_reason by_limits = stw_why_not_remove(&course->usage, node);

    if (outlook.waiter != STW_NONE)
        return (verdict){STW_BLOCKED_BY_ON_COMPLETION_POD, outlook.waiter};
    if (stw_has_taken_pods(course, node))
        return (verdict){STW_OTHER_REASON, STW_NONE};
    return (verdict){by_limits || course->moves.count + outlook.moving <= max_moves ? by_limits : STW_OTHER_REASON,
                     STW_NONE};
}

static verdict why_undrained(const stw_mover *mover)
{
    return (verdict){mover->stuck == STW_NONE ? STW_OTHER_REASON : STW_NO_PLACE_TO_MOVE_PODS, mover->stuck};
}

/* Tries the nodes that are left and may still go, until none does. */
static void sweep(stw_course *course, const stw_node_ids *nodes, sifting *sifted)
{
    for (size_t departures = SIZE_MAX; departures != course->departures.count;) {
        stw_mover mover = stw_mover_start(course);

        departures = course->departures.count;
        STW_EACH (node, *nodes) {
            if (!stw_is_present(course->sim, *node) || stw_has_taken_pods(course, *node) ||
                why_it_stays(course, *node, sifted->max_moves).reason)
                continue;
            if (!stw_drain_node(&mover, *node))
                sifted->verdicts[*node] = why_undrained(&mover);
            stw_trail_commit(course->sim);
        }
    }
}

static stw_course *remove_most(stw_course *course, sifting *nodes, size_t max_moves, bool consolidates)
{
    nodes->max_moves = nodes->all.max_moves = nodes->underused.max_moves = max_moves;

    stw_course *best = stw_shrink(course, &nodes->underused);

    if (best == course && nodes->all.list.count)
        best = stw_course_copy(course->arena, course);
    sweep(best, &nodes->open_underused, nodes);
    if (!consolidates)
        return best;

    stw_course *consolidated = stw_consolidate(course, best, &nodes->all);

    /* It is never dearer than the plan without it, however few its moves. */
    if (stw_net_weight(&consolidated->usage) <= stw_net_weight(&best->usage) + STW_LEAST_WEIGHT)
        best = consolidated;
    nodes->max_moves = STW_MIN(max_moves, stw_moves_worth_making(best));
    sweep(best, &nodes->open, nodes);
    return best;
}

/* NoPlaceToMovePods comes before the reasons of why_it_stays, so a node that has one of those is drained on trial to
 * see which to report. */
static void settle_reason(stw_mover *mover, size_t index, size_t worker, void *context)
{
    const sifting *nodes = context;
    stw_node_id node = nodes->open.items[index];
    verdict last = why_it_stays(mover->course, node, nodes->max_moves);

    (void)worker;
    if (last.reason)
        nodes->verdicts[node] = stw_drain_node(mover, node) ? last : why_undrained(mover);
}

static void settle_reasons(stw_course *course, sifting *nodes)
{
    size_t kept = 0;

    STW_EACH (node, nodes->open)
        if (stw_is_present(course->sim, *node))
            nodes->open.items[kept++] = *node;
    nodes->open.count = kept;
    stw_try_each_alone(course, kept, settle_reason, nodes);
}

bool stw_saves_enough(const stw_course *before, const stw_course *after)
{
    double saving = stw_net_weight(&before->usage) - stw_net_weight(&after->usage);

    return saving >= stw_weight_after(before) * before->scene->policy->min_savings / 100 - STW_LEAST_WEIGHT;
}

static sifting sift(const stw_course *course, stw_arena *const *arenas)
{
    const stw_scene *scene = course->scene;
    sifting nodes = {.verdicts = STW_NEW(course->arena, verdict, scene->census->node_count),
                     .max_moves = scene->policy->max_moves < 0 ? SIZE_MAX : (size_t)scene->policy->max_moves};
    inspection work = {course, arenas, nodes.verdicts, STW_NEW(course->arena, finding, scene->census->node_count)};
    size_t open = 0;

    stw_parallel_ranges(stw_threads_for(scene), scene->census->node_count, NODES_A_TASK, inspect_some, &work);
    for (stw_node_id node = 0; node < scene->census->node_count; node++)
        open += !nodes.verdicts[node].reason;
    STW_RESERVE(course->arena, nodes.underused.list, open);
    for (stw_node_id node = 0; node < scene->census->node_count; node++)
        if (!nodes.verdicts[node].reason)
            list_open_node(course, &nodes, node, &work.findings[node]);
    return nodes;
}

static stw_course *remove_for(stw_course *course, sifting *nodes, stw_ambition ambition)
{
    bool consolidates = course->scene->policy->consolidate && ambition != STW_NO_CONSOLIDATION;
    stw_course *best = remove_most(course, nodes, ambition == STW_NO_MOVES ? 0 : nodes->max_moves, consolidates);

    return best->moves.count && !stw_saves_enough(course, best) ? remove_most(course, nodes, 0, consolidates) : best;
}

static void list_kept(stw_course *course, sifting *nodes, stw_plan *plan)
{
    size_t node_count = course->scene->census->node_count;

    settle_reasons(course, nodes);
    STW_RESERVE(course->arena, plan->unremovable, node_count - course->departures.count);
    for (stw_node_id node = 0; node < node_count; node++) {
        verdict why = is_at_min_size(course, node) ? (verdict){STW_MIN_SIZE_REACHED, STW_NONE} : nodes->verdicts[node];

        if (stw_is_present(course->sim, node))
            STW_PUSH(course->arena, plan->unremovable, stw_staying(course->scene, node, why.reason, why.pod));
    }
}

stw_course *stw_scale_down(stw_course *course, stw_plan *plan)
{
    sifting nodes = sift(course, stw_arenas_of(course));
    stw_course *best = remove_for(course, &nodes, STW_AS_ASKED);

    list_kept(best, &nodes, plan);
    return best;
}

stw_course *stw_remove_nodes(stw_course *course, stw_ambition ambition, stw_pod_id *stuck)
{
    sifting nodes = sift(course, stw_arenas_of(course));
    stw_course *best = remove_for(course, &nodes, ambition);

    STW_EACH (node, nodes.open)
        stuck[*node] = nodes.verdicts[*node].pod;
    return best;
}

void stw_list_kept_nodes(const stw_course *placed, stw_course *course, const stw_pod_id *stuck, stw_plan *plan)
{
    sifting nodes = sift(placed, stw_arenas_of(course));

    STW_EACH (node, nodes.open) {
        bool is_stuck = stuck[*node] != STW_NONE && placed->sim->nodes[stuck[*node]] == *node;

        nodes.verdicts[*node] =
            is_stuck ? (verdict){STW_NO_PLACE_TO_MOVE_PODS, stuck[*node]} : (verdict){STW_OTHER_REASON, STW_NONE};
    }
    list_kept(course, &nodes, plan);
}
