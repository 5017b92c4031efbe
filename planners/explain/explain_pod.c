/* What a plan does with one pod, and why. */
#include <inttypes.h>

#include "kernel/simulation/shortfall.h"
#include "planners/explain/explain.h"
#include "planners/reasons/diagnosis.h"
#include "planners/reasons/refusal_details.h"
#include "planners/scene/karpenter/launches.h"

static void conclude(const stw_playback *playback, stw_explanation *explanation, stw_outcome outcome,
                     const char *predicate)
{
    explanation->outcome = outcome;
    explanation->message = stw_format(playback->arena, "Pod %s %s.", explanation->name, predicate);
}

static const char *why_ignored(stw_arena *arena, const stw_pod *pod)
{
    if (stw_pod_has(pod, STW_POD_TERMINAL))
        return "has finished, and holds no room";
    if (pod->node)
        return stw_format(arena, "is on %s, which is not in the input", pod->node);
    if (stw_is_terminating(pod))
        return "is being deleted, and needs no node";
    return pod->details->kueue_queue ? stw_format(arena, "waits for Kueue, in the queue %s", pod->details->kueue_queue)
                                     : "waits for its scheduling gates";
}

/* Notes where the pod goes, and says it. */
static const char *destination(const stw_playback *playback, stw_explanation *explanation, stw_str node)
{
    const stw_new_node *added = stw_new_node_named(playback->plan, node);

    explanation->to = node;
    if (!added)
        return node;
    explanation->group = added->group;
    explanation->is_karpenters = added->variety != NULL;
    return stw_format(playback->arena, "%s, %s", node, added->upcoming ? "which is on its way" : "a node to add");
}

/* A fresh node has particulars only where it is a filter that refuses, and not a limit. */
static const char *group_particulars(const stw_playback *playback, stw_pod_id pod, const stw_group_refusal *refusal)
{
    stw_simulation *sim = playback->sim;
    const stw_scene *scene = playback->scene;
    stw_limit_usage usage = stw_usage_start(playback->arena, scene);
    stw_offering_id offering = stw_nearest_offering(
        &usage, &scene->groups.list.items[stw_group_named(scene, refusal->group)], stw_class_of(sim->snapshot, pod));

    if (!stw_offering_at(scene, offering)->has_template)
        return "";

    stw_mark mark = stw_trail_mark(sim);
    stw_node_id node = stw_add_node(sim, stw_offering_at(playback->scene, offering)->template);
    const char *reason = stw_why_refused(playback->arena, sim, stw_class_of(sim->snapshot, pod), node);
    const char *detail =
        reason && strcmp(reason, refusal->reason) == 0 ? stw_refusal_detail_of(playback->arena, sim, pod, node) : "";

    stw_trail_undo(sim, mark);
    return detail;
}

static void explain_impasse(const stw_playback *playback, stw_pod_id pod, const stw_impasse *why,
                            stw_explanation *explanation)
{
    const stw_snapshot *snapshot = playback->scene->snapshot;

    if (stw_class_of(snapshot, pod)->is_expendable) {
        conclude(playback, explanation, STW_LEFT_UNSCHEDULABLE,
                 "gets no node: its priority is below --expendable-pods-priority-cutoff");
        return;
    }

    stw_refusal_details *refusal_details = stw_gather_refusal_details(playback->arena, playback->sim, pod);

    refusal_details->message = why->diagnosis.message;
    STW_EACH (refusal, why->groups)
        STW_PUSH(
            playback->arena, refusal_details->groups,
            (stw_group_refusal_detail){refusal->group, refusal->reason, group_particulars(playback, pod, refusal)});
    explanation->no_place = refusal_details;
    if (!explanation->gang || explanation->gang->stop == STW_NOT_STOPPED) {
        conclude(playback, explanation, STW_LEFT_UNSCHEDULABLE, "has no place");
        return;
    }
    if (stw_first_fit(playback->sim, stw_class_of(snapshot, pod), stw_all_nodes(playback->sim)) != STW_NONE)
        refusal_details->nodes.count = 0;
    conclude(playback, explanation, STW_LEFT_UNSCHEDULABLE, "has no place, since its gang cannot be whole");
}

/* Returns false if the pod needs no placement. A victim may have had several, and the last one counts. */
static bool explain_placing(const stw_playback *playback, stw_pod_id pod, stw_explanation *explanation)
{
    const stw_placement *last = NULL;

    STW_EACH (stuck, playback->plan->unschedulable)
        if (stuck->pod == explanation->name) {
            explain_impasse(playback, pod, stuck->why, explanation);
            return true;
        }
    STW_EACH (placement, playback->plan->placements)
        last = placement->pod == explanation->name ? placement : last;
    if (last)
        conclude(playback, explanation, STW_PLACED,
                 stw_format(playback->arena, "has a place on %s", destination(playback, explanation, last->node)));
    return last != NULL;
}

static const char *leaving(const stw_playback *playback, const stw_removal *removal)
{
    return stw_format(playback->arena, "%s, which is removed in wave %" PRId64, removal->node, removal->wave);
}

/* Returns false if no drain moves the pod: its own node's, or one whose pod preempts it. */
static bool explain_moving(const stw_playback *playback, stw_explanation *explanation)
{
    const stw_removal *cause = NULL;
    stw_str to = NULL;

    STW_EACH (removal, playback->plan->scale_down)
        STW_EACH (move, removal->moves)
            if (move->pod == explanation->name) {
                cause = removal;
                to = move->to;
            }
    if (cause)
        conclude(playback, explanation, STW_MOVED,
                 stw_format(playback->arena, "%s from %s, to %s",
                            cause->node == explanation->node ? "moves" : "makes way for a pod",
                            leaving(playback, cause), destination(playback, explanation, to)));
    return cause != NULL;
}

/* The last preemption that the pod makes or falls to, or null. */
static const stw_preemption *preemption_of(const stw_plan *plan, stw_str pod)
{
    const stw_preemption *last = NULL;

    STW_EACH (preemption, plan->preemptions) {
        last = preemption->pod == pod ? preemption : last;
        STW_EACH (victim, preemption->victims)
            last = *victim == pod ? preemption : last;
    }
    return last;
}

static void explain_resident(const stw_playback *playback, stw_pod_id pod, stw_explanation *explanation)
{
    const stw_removal *removal = stw_removal_of(playback->plan, explanation->node);

    if (explanation->eviction && explanation->eviction->at <= explanation->now) {
        conclude(playback, explanation, STW_REMOVED, "is evicted, and needs no other node");
    } else if (removal) {
        conclude(playback, explanation, STW_REMOVED,
                 stw_format(playback->arena, "goes with %s", leaving(playback, removal)));
    } else if (explanation->preemption) {
        conclude(
            playback, explanation, STW_REMOVED,
            stw_format(playback->arena, "is preempted by %s, and gets no other node", explanation->preemption->pod));
    } else {
        conclude(playback, explanation, STW_KEPT, stw_format(playback->arena, "stays on %s", explanation->node));
        if (playback->sim->nodes[pod] != STW_NONE) /* an expendable pod is on no node, and stops nothing */
            stw_note_if_obstacle(playback, pod, explanation);
    }
}

/* The plan lists only the gangs that have pods to place. */
static const stw_gang_outcome *outcome_of(const stw_playback *playback, const stw_gang *gang)
{
    stw_gang_outcome outcome = {gang->name->key, (stw_gang_source)gang->name->source, gang->minimum,
                                .running = stw_count_seated(playback->sim, gang, NULL),
                                .shortfall = stw_shortfall(playback->sim, gang, NULL)};

    STW_EACH (listed, playback->plan->gangs)
        if (listed->name == outcome.name && listed->source == outcome.source)
            return listed;
    return STW_COPY(playback->arena, &outcome, 1);
}

void stw_explain_pod(stw_playback *playback, stw_explanation *explanation)
{
    const stw_census *census = playback->scene->census;
    stw_pod_id pod = stw_pod_named(census, explanation->name);

    if (pod == STW_NONE) {
        conclude(playback, explanation, STW_IGNORED,
                 why_ignored(playback->arena, stw_state_find(census->state, STW_PODS, explanation->name)));
        return;
    }
    if (census->homes[pod] != STW_NONE) {
        explanation->node = census->nodes[census->homes[pod]]->key;
        explanation->is_karpenters = stw_is_karpenters(&playback->scene->pools, census->homes[pod]);
    }
    STW_EACH (eviction, playback->plan->evictions)
        if (eviction->pod == explanation->name)
            explanation->eviction = eviction;
    stw_play_placements(playback);
    if (stw_gang_of(&playback->scene->gangs, pod))
        explanation->gang = outcome_of(playback, stw_gang_of(&playback->scene->gangs, pod));
    explanation->preemption = preemption_of(playback->plan, explanation->name);
    if (!explain_moving(playback, explanation) && !explain_placing(playback, pod, explanation))
        explain_resident(playback, pod, explanation);
    if (playback->plan->contest && playback->plan->contest->best.items->node == explanation->to)
        explanation->contest = playback->plan->contest;
}
