/* What a plan does with one node, and all that keeps it. */
#include <inttypes.h>
#include <math.h>

#include "kernel/filters/filter.h"
#include "planners/down/move_cost.h"
#include "planners/explain/explain.h"
#include "planners/explain/stays.h"
#include "planners/reasons/diagnosis.h"
#include "planners/reasons/refusal_details.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/eligibility.h"

static void list_arrivals(const stw_playback *playback, stw_explanation *explanation)
{
    STW_EACH (placement, playback->plan->placements)
        if (placement->node == explanation->name)
            STW_PUSH(playback->arena, explanation->arrivals, placement->pod);
    STW_EACH (removal, playback->plan->scale_down)
        STW_EACH (move, removal->moves)
            if (move->to == explanation->name)
                STW_PUSH(playback->arena, explanation->arrivals, move->pod);
    STW_SORT(explanation->arrivals, stw_by_name);
}

static bool ends_at_min_size(const stw_plan *plan, const stw_group *group)
{
    int64_t size = group->size;

    STW_EACH (growth, plan->scale_up)
        size += growth->group == group->name ? growth->to - growth->from : 0;
    STW_EACH (removal, plan->scale_down)
        size -= removal->group == group->name;
    return size <= group->min_size;
}

typedef struct {
    stw_pod_id pod;
    const stw_demand *demand;
} mover;

typedef STW_LIST(mover) mover_list;

static int largest_first(const void *one, const void *other)
{
    const mover *first = one, *second = other;
    int order = STW_ORDER(second->demand->cpu, first->demand->cpu);

    order = order ? order : STW_ORDER(second->demand->memory, first->demand->memory);
    return order ? order : STW_ORDER(first->pod, second->pod);
}

static stw_node_id first_open_node(const stw_simulation *sim, stw_pod_id pod)
{
    stw_search search;
    stw_node_id node;

    stw_search_start(&search, sim, stw_class_of(sim->snapshot, pod), stw_all_nodes(sim));
    do
        node = stw_search_next(&search);
    while (node != STW_NONE && stw_is_cordoned(sim->snapshot, sim->models[node]));
    return node;
}

/* Lands the pods that are on no node yet. Returns the first that finds none, or STW_NONE. With `goes_on`, the pods
 * after that one land all the same if they may be what it waits for. */
static stw_pod_id land_in_turn(stw_simulation *sim, const mover_list *movers, bool goes_on)
{
    stw_pod_id stuck = STW_NONE;

    STW_EACH (each, *movers) {
        if (sim->nodes[each->pod] != STW_NONE)
            continue;

        stw_node_id to = first_open_node(sim, each->pod);

        if (to != STW_NONE)
            stw_reserve_and_bind(sim, each->pod, to, NULL);
        else if (!goes_on || !stw_depends_on_order(stw_class_of(sim->snapshot, each->pod)))
            return each->pod;
        else if (stuck == STW_NONE)
            stuck = each->pod;
    }
    return stuck;
}

/* The simulation is left as it was. */
static bool can_all_land(stw_simulation *sim, const mover_list *movers)
{
    stw_mark start = stw_trail_mark(sim), before;
    stw_pod_id stuck;

    do {
        before = stw_trail_mark(sim);
        stuck = land_in_turn(sim, movers, true);
    } while (stuck != STW_NONE && stw_trail_mark(sim) != before);
    stw_trail_undo(sim, start);
    return stuck == STW_NONE;
}

/* Removes the node. If its own pods, those that block included, cannot all land, this lands them until one has no
 * place. A pod that has none even alone is the better answer, unless it needs another pod beside it. */
static stw_pod_id find_homeless_pod(const stw_playback *playback, stw_node_id node)
{
    stw_simulation *sim = playback->sim;
    mover_list movers = {0};

    STW_EACH_POD_ON (pod, sim, node) {
        const stw_class *class = stw_class_of(sim->snapshot, pod);
        stw_drainability drainability = stw_drainability_of(playback->scene, pod);

        if (playback->scene->census->homes[pod] == node && class->is_placeable && drainability != STW_VANISHES &&
            drainability != STW_WAITS)
            STW_PUSH(playback->arena, movers, (mover){pod, class->asks});
    }
    STW_SORT(movers, largest_first);
    stw_remove_node(sim, node);
    if (can_all_land(sim, &movers))
        return STW_NONE;
    STW_EACH (each, movers)
        if (!stw_class_of(sim->snapshot, each->pod)->shape->affinity && first_open_node(sim, each->pod) == STW_NONE)
            return each->pod;
    return land_in_turn(sim, &movers, false);
}

/* As the cluster stands at the plan's end, which is what a further removal would meet. */
static void try_to_drain(stw_playback *playback, stw_node_id node, stw_explanation *explanation)
{
    stw_arena *arena = playback->arena;
    const stw_simulation *sim = playback->sim;

    stw_play_removals(playback);

    stw_pod_id pod = find_homeless_pod(playback, node);

    if (pod == STW_NONE)
        return;

    stw_refusal_details *refusal_details = stw_gather_refusal_details(arena, sim, pod);
    stw_survey survey = stw_new_survey(arena, sim);

    refusal_details->message = stw_diagnose(arena, sim, stw_class_of(sim->snapshot, pod), &survey).message;
    explanation->no_place = refusal_details;
    STW_PUSH(arena, explanation->obstacles,
             (stw_obstacle){.blocker.reason = STW_NO_PLACE_TO_MOVE_PODS, .pod = refusal_details->pod});
}

static int by_reason(const void *one, const void *other)
{
    const stw_obstacle *first = one, *second = other;

    return first->blocker.reason != second->blocker.reason ? STW_ORDER(first->blocker.reason, second->blocker.reason)
                                                           : stw_compare_text(first->pod, second->pod);
}

static bool is_listed(const stw_explanation *explanation, stw_node_reason reason)
{
    STW_EACH (obstacle, explanation->obstacles)
        if (obstacle->blocker.reason == reason)
            return true;
    return false;
}

static void add_obstacle(const stw_playback *playback, const stw_group *group, const stw_unremovable *kept,
                         stw_explanation *explanation)
{
    stw_obstacle obstacle = {{.reason = kept->reason,
                              .drainability = kept->pod_reason,
                              .is_karpenters = explanation->is_karpenters,
                              .min_size = group ? group->min_size : 0},
                             kept->reason == STW_NO_PLACE_TO_MOVE_PODS ? stw_own_homeless_pod(playback->plan, kept)
                                                                       : kept->pod,
                             stw_stay_words(playback->plan, kept, explanation->arrivals.count)};

    STW_PUSH(playback->arena, explanation->obstacles, obstacle);
}

static void list_obstacles(stw_playback *playback, stw_node_id node, const stw_unremovable *kept,
                           stw_explanation *explanation)
{
    const stw_group *group = stw_group_of(playback->scene, node);
    uint64_t reasons = stw_ineligibilities(playback->scene, playback->sim, node);

    if (group && ends_at_min_size(playback->plan, group))
        reasons |= 1U << STW_MIN_SIZE_REACHED;
    if (group &&
        !stw_pays_for_moves(playback->scene, node, stw_judge_node(playback->scene, playback->sim, node).moving))
        reasons |= 1U << STW_NOT_WORTH_THE_MOVES;
    STW_EACH_BIT (reason, reasons, 0)
        add_obstacle(playback, group, &(stw_unremovable){.reason = (stw_node_reason)reason}, explanation);
    STW_EACH_POD_ON (pod, playback->sim, node)
        stw_note_if_obstacle(playback, pod, explanation);
    try_to_drain(playback, node, explanation);
    if (!is_listed(explanation, kept->reason))
        add_obstacle(playback, group, kept, explanation);
    STW_SORT(explanation->obstacles, by_reason);
}

static void explain_old_node(stw_playback *playback, stw_node_id node, stw_explanation *explanation)
{
    const stw_group *group = stw_group_of(playback->scene, node);
    stw_utilization utilization = stw_utilization_of(playback->scene, playback->sim, node);

    explanation->group = group ? group->name : NULL;
    explanation->is_karpenters = stw_is_karpenters(&playback->scene->pools, node);
    explanation->resource = isnan(utilization.share) ? NULL : utilization.resource;
    explanation->utilization = utilization.share;
    explanation->threshold = utilization.threshold;
    explanation->removal = stw_removal_of(playback->plan, explanation->name);
    if (explanation->removal) {
        explanation->outcome = STW_REMOVED;
        explanation->message = stw_format(playback->arena, "Node %s is removed in wave %" PRId64 ".", explanation->name,
                                          explanation->removal->wave);
    }
    STW_EACH (kept, playback->plan->unremovable)
        if (kept->node == explanation->name) {
            explanation->outcome = STW_KEPT;
            explanation->message = stw_format(playback->arena, "Node %s stays: %s.", explanation->name,
                                              stw_stay_words(playback->plan, kept, explanation->arrivals.count));
            list_obstacles(playback, node, kept, explanation);
        }
}

void stw_explain_node(stw_playback *playback, stw_explanation *explanation)
{
    const stw_new_node *added = stw_new_node_named(playback->plan, explanation->name);

    list_arrivals(playback, explanation);
    if (added) {
        explanation->outcome = STW_ADDED;
        explanation->group = added->group;
        explanation->is_karpenters = added->variety != NULL;
        explanation->message = stw_format(playback->arena, "Node %s is %s.", added->name,
                                          added->upcoming ? "on its way already" : "to be added");
        return;
    }
    stw_play_placements(playback);
    explain_old_node(playback, stw_node_named(playback->scene->census, explanation->name), explanation);
}
