#include "planners/explain/stays.h"

#include "planners/reasons/diagnosis.h"
#include "planners/reasons/refusal_details.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/evict.h"
#include "planners/tuning.h"

static const char needed_for_room[] = "no rule keeps it, but the plan cannot spare it";

stw_str stw_own_homeless_pod(const stw_plan *plan, const stw_unremovable *kept)
{
    const stw_pod *pod = kept->reason == STW_NO_PLACE_TO_MOVE_PODS && kept->pod
                             ? stw_state_find(plan->scene->state, STW_PODS, kept->pod)
                             : NULL;

    return pod && (plan->is_drain || (pod->node ? pod->node : pod->details->nominated_node) == kept->node) ? kept->pod
                                                                                                           : NULL;
}

const char *stw_stay_words(const stw_plan *plan, const stw_unremovable *kept, bool takes_pods)
{
    const stw_policy *policy = plan->scene->policy;

    if (kept->reason == STW_NO_PLACE_TO_MOVE_PODS && kept->pod && !stw_own_homeless_pod(plan, kept))
        return stw_reason_words(STW_OTHER_REASON);
    if (kept->reason != STW_OTHER_REASON)
        return stw_reason_words(kept->reason);
    if (!policy->scale_down_enabled)
        return "scale-down is turned off";
    if (takes_pods)
        return stw_reason_words(STW_OTHER_REASON);
    if (policy->max_moves >= 0 || policy->min_savings > 0)
        return "--max-moves or --min-savings leaves it out";
    return needed_for_room;
}

bool stw_fits_nowhere(const stw_simulation *sim, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    return class->is_placeable && !class->shape->affinity && stw_first_fit(sim, class, stw_all_nodes(sim)) == STW_NONE;
}

/* The node that passes the most filters. In a drain, the other named nodes take no pod. */
static stw_node_id nearest_host(const stw_playback *playback, const stw_overview *overview, const stw_class *class)
{
    const stw_simulation *sim = playback->sim;
    bool are_cordoned = playback->plan->is_drain && !playback->plan->each;
    stw_node_id nearest = STW_NONE;
    stw_refusal furthest = STW_FITS;

    for (stw_node_id node = 0; node < sim->node_count; node++) {
        if (!stw_is_present(sim, node) ||
            (are_cordoned && node < sim->snapshot->node_count && overview->nodes.items[node].stay))
            continue;

        stw_refusal refusal = class->constraints->prefilter_refusal ? STW_FITS : stw_first_refusal(sim, class, node);

        if (refusal == STW_FITS)
            return node;
        if (refusal > furthest) {
            furthest = refusal;
            nearest = node;
        }
    }
    return nearest;
}

static const char *word_refusal(const stw_playback *playback, const stw_overview *overview, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(playback->sim->snapshot, pod);
    stw_node_id node = nearest_host(playback, overview, class);

    if (node == STW_NONE)
        return "no other node is left";

    const char *reason = stw_why_refused(playback->arena, playback->sim, class, node);

    if (!reason)
        return "it would fit alone, but may not once the other pods have moved";

    const char *detail =
        stw_starts_with(reason, "Insufficient") ? "" : stw_refusal_detail_of(playback->arena, playback->sim, pod, node);

    return *detail ? detail : reason;
}

/* The node has been removed. A plan for the scheduler may keep one without asking whether its pods could go. */
static void find_refusal(const stw_playback *playback, const stw_overview *overview, stw_node_id node,
                         stw_node_view *view)
{
    const stw_scene *scene = playback->scene;

    STW_EACH_RESIDENT (pod, scene->census, node) {
        if (!view->homeless && playback->sim->nodes[pod] == STW_NONE && stw_drainability_of(scene, pod) == STW_MOVES &&
            !stw_is_evicted_by_now(scene, pod) && stw_fits_nowhere(playback->sim, pod)) {
            view->homeless = scene->census->pods[pod]->key;
            view->why = stw_reason_words(STW_NO_PLACE_TO_MOVE_PODS);
        }
    }

    stw_pod_id pod = view->homeless ? stw_pod_named(scene->census, view->homeless) : STW_NONE;

    if (pod != STW_NONE && playback->sim->nodes[pod] == STW_NONE && stw_class_of(scene->snapshot, pod)->is_placeable)
        view->refusal = word_refusal(playback, overview, pod);
}

bool stw_may_have_a_refusal(const stw_node_view *view)
{
    return view->homeless || view->why == needed_for_room;
}

void stw_find_refusals(const stw_playback *playback, stw_overview *overview)
{
    size_t tests = 0;

    for (stw_node_id node = 0; node < playback->scene->census->node_count && tests < STW_TESTS_FOR_REFUSALS; node++) {
        if (!stw_may_have_a_refusal(&overview->nodes.items[node]))
            continue;

        stw_mark before = stw_trail_mark(playback->sim);

        stw_remove_node(playback->sim, node);
        find_refusal(playback, overview, node, &overview->nodes.items[node]);
        stw_trail_undo(playback->sim, before);
        tests += playback->sim->node_count;
    }
}
