#include "planners/explain/pod_views.h"

#include "planners/explain/stays.h"
#include "planners/scene/drain_rules.h"

/* What the plan does with the pods, each by name. */
typedef struct {
    stw_map destinations, evictions, victims;
} fates;

static fates gather_fates(stw_arena *arena, const stw_plan *plan)
{
    fates all = {0};

    STW_EACH (eviction, plan->evictions)
        STW_MAP_AT(arena, &all.evictions, eviction->pod, 0)->constant = eviction;
    STW_EACH (placement, plan->placements)
        STW_MAP_AT(arena, &all.destinations, placement->pod, 0)->constant = placement->node;
    STW_EACH (removal, plan->scale_down)
        STW_EACH (move, removal->moves)
            STW_MAP_AT(arena, &all.destinations, move->pod, 0)->constant = move->to;
    STW_EACH (preemption, plan->preemptions)
        STW_EACH (victim, preemption->victims)
            STW_MAP_AT(arena, &all.victims, *victim, 0)->number = true;
    return all;
}

static stw_pod_view view_of(const stw_scene *scene, stw_lineages *lineages, const fates *all, stw_pod_id pod)
{
    const stw_pod *row = scene->census->pods[pod];

    return (stw_pod_view){.name = row->key,
                          .workload = &stw_lineage_of(lineages, row)->outermost,
                          .drainability = stw_class_of(scene->snapshot, pod)->is_expendable
                                              ? STW_VANISHES
                                              : stw_drainability_of(scene, pod),
                          .to = STW_MAP_GET(&all->destinations, row->key, 0).constant,
                          .eviction = STW_MAP_GET(&all->evictions, row->key, 0).constant,
                          .is_preempted = STW_MAP_GET(&all->victims, row->key, 0).number};
}

static void view_residents(const stw_playback *playback, stw_lineages *lineages, const fates *all, stw_node_id node,
                           stw_node_view *view)
{
    stw_simulation *sim = playback->sim;
    stw_mark before = stw_trail_mark(sim);
    bool stays = stw_is_present(sim, node) && !view->removal;

    if (stays)
        stw_remove_node(sim, node);
    STW_EACH_RESIDENT (id, playback->scene->census, node) {
        stw_pod_view pod = view_of(playback->scene, lineages, all, id);

        pod.fits_nowhere_else = pod.name == view->homeless ||
                                (stays && !pod.to && pod.drainability == STW_MOVES && stw_fits_nowhere(sim, id));
        STW_PUSH(playback->arena, view->pods, pod);
    }
    stw_trail_undo(sim, before);
}

void stw_view_pods(const stw_playback *playback, stw_lineages *lineages, stw_overview *overview)
{
    const stw_census *census = playback->scene->census;
    fates all = gather_fates(playback->arena, playback->plan);

    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        STW_PUSH(playback->arena, overview->pending, view_of(playback->scene, lineages, &all, pod));
    for (stw_node_id node = 0; node < census->node_count; node++)
        view_residents(playback, lineages, &all, node, &overview->nodes.items[node]);
}
