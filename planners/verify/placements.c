/* Evictions, and the pods that need a node. */
#include "kernel/filters/filter.h"
#include "kernel/filters/volume_binding.h"
#include "kernel/search/search.h"
#include "planners/reasons/gang_words.h"
#include "planners/scene/evict.h"
#include "planners/scene/karpenter/launches.h"
#include "planners/verify/replay.h"

typedef enum {
    NEEDS_NO_NODE,
    HOMELESS,
    LISTED
} standing;

static bool is_same_eviction(const stw_eviction *one, const stw_eviction *other)
{
    return one->node == other->node && strcmp(one->taint, other->taint) == 0 &&
           strcmp(stw_format_time(one->at).text, stw_format_time(other->at).text) == 0;
}

static void check_evictions(stw_replay *replay, const stw_plan *truth)
{
    stw_map unlisted = {0};

    STW_EACH (due, truth->evictions)
        STW_MAP_AT(replay->arena, &unlisted, due->pod, 0)->constant = due;
    STW_EACH (eviction, replay->plan->evictions) {
        stw_step step = STW_STEP_AT("evictions", replay->plan->evictions, eviction);
        stw_map_value *slot = STW_MAP_AT(replay->arena, &unlisted, eviction->pod, 0);
        const stw_eviction *due = slot->constant;

        slot->constant = NULL;
        if (!due)
            stw_add_violation_or_pass_over(replay, step, eviction->pod, "faces no further eviction");
        else if (!is_same_eviction(due, eviction))
            stw_add_violation_or_pass_over(replay, step, eviction->pod,
                                           stw_format(replay->arena, "is evicted from %s by %s at %s", due->node,
                                                      due->taint, stw_format_time(due->at).text));
    }
    STW_EACH (due, truth->evictions)
        if (!replay->policy->steps_only && STW_MAP_GET(&unlisted, due->pod, 0).constant)
            stw_add_violation(replay, STW_WHOLE_LIST("evictions"), "%s is left out, though %s evicts it", due->pod,
                              due->taint);
}

/* The pod's claim of this name, if it still waits for a volume. */
static const stw_pvc_record *waiting_claim(const stw_replay *replay, const stw_class *class, stw_str name)
{
    STW_EACH (claim, class->constraints->waiting_pvcs)
        if ((*claim)->claim->key == name && !stw_volume_of(replay->sim, *claim))
            return *claim;
    return NULL;
}

static size_t times_listed(const stw_bindings *bindings, stw_str claim)
{
    size_t count = 0;

    STW_EACH (binding, *bindings)
        count += binding->claim == claim;
    return count;
}

static void bind_claim(stw_replay *replay, stw_step step, const stw_pvc_record *claim, stw_str volume_name,
                       stw_node_id node)
{
    const stw_volume_record *volume;
    stw_refusal refusal = stw_judge_volume(replay->sim, claim, volume_name, node, &volume);

    if (!refusal)
        stw_bind_pvc(replay->sim, claim, volume, node);
    else if (volume_name)
        stw_add_violation(replay, step, "%s cannot have %s: it is missing, taken, unsuited or out of the node's reach",
                          claim->claim->key, volume_name);
    else
        stw_add_violation(replay, step, "%s cannot have a new volume: %s", claim->claim->key,
                          stw_refusal_text(refusal));
}

static void bind_claims(stw_replay *replay, stw_step step, const stw_placement *placement, const stw_class *class,
                        stw_node_id node)
{
    const stw_bindings *bindings = placement->volumes ? placement->volumes : &(stw_bindings){0};

    STW_EACH (each, class->constraints->waiting_pvcs) {
        const stw_pvc *claim = (*each)->claim;
        bool is_settled = stw_volume_of(replay->sim, *each) || claim->selected_node ||
                          replay->sim->bindings[(*each)->number].provisioned_on != STW_NONE;

        if (!is_settled && !times_listed(bindings, claim->key))
            stw_add_violation(replay, step, "the claim %s is given no volume", claim->key);
    }
    STW_EACH (binding, *bindings) {
        const stw_pvc_record *claim = waiting_claim(replay, class, binding->claim);

        if (!claim)
            stw_add_violation_or_pass_over(replay, step, binding->claim,
                                           "is not a claim of this pod that waits for a volume");
        else if (times_listed(bindings, binding->claim) > 1)
            stw_add_violation(replay, step, "the claim %s is listed twice", binding->claim);
        else
            bind_claim(replay, step, claim, binding->volume, node);
    }
}

/* The pod of this name if it needs a node and has not been listed before; else STW_NONE. */
static stw_pod_id tick_off(stw_replay *replay, stw_step step, stw_str name, standing *standings)
{
    stw_pod_id pod = stw_pod_named(replay->scene->census, name);

    if (pod == STW_NONE || standings[pod] == NEEDS_NO_NODE) {
        stw_add_violation_or_pass_over(replay, step, name, "is not a pod that needs a node");
        return STW_NONE;
    }
    if (standings[pod] == LISTED) {
        stw_add_violation(replay, step, "%s is listed twice", name);
        return STW_NONE;
    }
    standings[pod] = LISTED;
    return pod;
}

static void place(stw_replay *replay, stw_step step, const stw_placement *placement, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(replay->scene->snapshot, pod);
    stw_newcomer *newcomer = stw_newcomer_named(replay, placement->node);

    if (newcomer && !stw_why_no_node_for(replay->scene, class, newcomer->offering->variety))
        newcomer->takes_placement = true;
    if (class->is_expendable) {
        stw_add_violation(replay, step, "%s is expendable", placement->pod);
        return;
    }

    stw_node_id node = stw_land(replay, step, pod, placement->node);

    if (node != STW_NONE)
        bind_claims(replay, step, placement, class, node);
}

/* A node that takes the class, less those that Karpenter might not have launched with it. Else STW_NONE. */
static stw_node_id first_undisputed_fit(const stw_replay *replay, const stw_class *class)
{
    const stw_scene *scene = replay->scene;
    stw_search search;

    stw_search_start(&search, replay->sim, class, stw_all_nodes(replay->sim));
    for (stw_node_id node; (node = stw_search_next(&search)) != STW_NONE;) {
        const stw_pool *pool = node < scene->census->node_count
                                   ? NULL
                                   : stw_seller_of(scene, stw_offering_of_model(scene, replay->sim->models[node]));

        if (!pool || !(pool->row->min_values || stw_is_refused(scene, class)))
            return node;
    }
    return STW_NONE;
}

static void check_unschedulable(stw_replay *replay, standing *standings)
{
    const stw_snapshot *snapshot = replay->scene->snapshot;
    const stw_simulation *sim = replay->sim;
    bool *is_tried = STW_NEW(replay->arena, bool, snapshot->classes.count);

    STW_EACH (stuck, replay->plan->unschedulable) {
        stw_step step = STW_STEP_AT("unschedulable", replay->plan->unschedulable, stuck);
        stw_pod_id pod = tick_off(replay, step, stuck->pod, standings);

        if (pod == STW_NONE || is_tried[snapshot->class_ids[pod]] || stw_class_of(snapshot, pod)->is_expendable)
            continue;
        is_tried[snapshot->class_ids[pod]] = true;
        if (replay->plan->by_scheduler && stw_yields_to_expendable(snapshot, pod))
            continue;

        const stw_gang *gang = stw_gang_of(&replay->scene->gangs, pod);

        if (gang && !stw_takes_single_pods(sim, gang, NULL))
            continue;

        stw_node_id node = first_undisputed_fit(replay, stw_class_of(snapshot, pod));

        if (node != STW_NONE)
            stw_add_violation(replay, step, "%s would fit %s", stuck->pod, snapshot->models[sim->models[node]]->key);
    }
}

static void check_gangs(stw_replay *replay)
{
    STW_EACH (gang, replay->scene->gangs.list) {
        int64_t shortfall = stw_shortfall(replay->sim, gang, NULL);
        stw_pod_id placed = STW_NONE;

        STW_EACH (pod, gang->members)
            placed = placed == STW_NONE && replay->has_landed[*pod] ? *pod : placed;
        if (placed == STW_NONE || !(shortfall || gang->is_barred))
            continue;
        stw_add_violation(replay, STW_WHOLE_LIST("placements"), "%s is placed, though its %s",
                          replay->scene->census->pods[placed]->key,
                          stw_word_short_gang(replay->arena, gang, shortfall,
                                              gang->is_barred ? "it must share a topology domain" : NULL));
    }
}

void stw_replay_placements(stw_replay *replay)
{
    const stw_census *census = replay->scene->census;
    stw_plan truth = {0};
    stw_pod_ids homeless = stw_evict(replay->arena, replay->scene, replay->sim, &truth);
    standing *standings = STW_NEW(replay->arena, standing, census->pod_count);

    check_evictions(replay, &truth);
    if (stw_ignores_targets(replay))
        return;
    STW_EACH (pod, homeless)
        standings[*pod] = HOMELESS;
    STW_EACH (placement, replay->plan->placements) {
        stw_step step = STW_STEP_AT("placements", replay->plan->placements, placement);
        stw_pod_id pod = tick_off(replay, step, placement->pod, standings);

        replay->victims.count = 0;
        if (pod != STW_NONE)
            place(replay, step, placement, pod);
        STW_EACH (victim, replay->victims) {
            if (standings[*victim] == NEEDS_NO_NODE)
                STW_PUSH(replay->arena, homeless, *victim);
            standings[*victim] = HOMELESS;
        }
    }
    stw_join_all_stages(replay);
    check_gangs(replay);
    if (replay->policy->steps_only)
        return;
    check_unschedulable(replay, standings);
    STW_EACH (pod, homeless)
        if (standings[*pod] == HOMELESS)
            stw_add_violation(replay, STW_WHOLE_LIST("placements"),
                              "%s needs a node, and is neither placed nor unschedulable", census->pods[*pod]->key);
}
