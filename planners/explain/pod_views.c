#include "planners/explain/pod_views.h"

#include "planners/explain/fates.h"
#include "planners/explain/stays.h"
#include "planners/scene/drain_rules.h"

static stw_pod_view view_of(const stw_scene *scene, stw_lineages *lineages, const stw_map *fates, stw_pod_id pod)
{
    const stw_pod *row = scene->census->pods[pod];
    stw_fate fate = stw_fate_of(fates, row);

    return (stw_pod_view){.name = row->key,
                          .workload = &stw_lineage_of(lineages, row)->outermost,
                          .drainability = stw_class_of(scene->snapshot, pod)->is_expendable
                                              ? STW_VANISHES
                                              : stw_drainability_of(scene, pod),
                          .to = fate.to,
                          .eviction = fate.eviction,
                          .is_preempted = fate.is_preempted};
}

static void view_residents(const stw_playback *playback, stw_lineages *lineages, const stw_map *fates, stw_node_id node,
                           stw_node_view *view)
{
    stw_simulation *sim = playback->sim;
    stw_mark before = stw_trail_mark(sim);
    bool stays = stw_is_present(sim, node) && !view->removal;

    if (stays)
        stw_remove_node(sim, node);
    STW_EACH_RESIDENT (id, playback->scene->census, node) {
        stw_pod_view pod = view_of(playback->scene, lineages, fates, id);

        pod.fits_nowhere_else = pod.name == view->homeless ||
                                (stays && !pod.to && pod.drainability == STW_MOVES && stw_fits_nowhere(sim, id));
        STW_PUSH(playback->arena, view->pods, pod);
    }
    stw_trail_undo(sim, before);
}

void stw_view_pods(const stw_playback *playback, stw_lineages *lineages, stw_overview *overview)
{
    const stw_census *census = playback->scene->census;
    stw_map fates = stw_gather_fates(playback->arena, playback->plan);

    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        STW_PUSH(playback->arena, overview->pending, view_of(playback->scene, lineages, &fates, pod));
    for (stw_node_id node = 0; node < census->node_count; node++)
        view_residents(playback, lineages, &fates, node, &overview->nodes.items[node]);
}
