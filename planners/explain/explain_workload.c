/* What a plan does with the pods of one workload. */
#include "planners/explain/explain.h"
#include "planners/explain/fates.h"
#include "planners/scene/drain_rules.h"
#include "planners/what_if/reference.h"

static stw_outcome outcome_of(const stw_census *census, const stw_map *fates, const stw_pod *pod)
{
    return stw_pod_named(census, pod->key) == STW_NONE ? STW_IGNORED : stw_fate_of(fates, pod).outcome;
}

/* How much there is to say of a pod. */
static int trouble_of(const stw_scene *scene, const stw_pod_outcome *pod)
{
    static const int troubles[STW_OUTCOME_COUNT] = {
        [STW_LEFT_UNSCHEDULABLE] = 6, [STW_PLACED] = 4, [STW_MOVED] = 3, [STW_IGNORED] = 2, [STW_REMOVED] = 1};
    bool blocks =
        pod->outcome == STW_KEPT && stw_drainability_of(scene, stw_pod_named(scene->census, pod->pod)) >= STW_WAITS;

    return blocks ? 5 : troubles[pod->outcome];
}

void stw_explain_workload(stw_playback *playback, stw_kind kind, stw_explanation *explanation)
{
    stw_arena *arena = playback->arena;
    const stw_scene *scene = playback->scene;
    stw_api_server reader = {arena, (stw_state *)scene->state, scene->policy, &(stw_warnings){0}};
    stw_named_workload workload =
        stw_find_workload(&(stw_registry){.server = &reader}, "explain", kind, explanation->name);
    stw_pod_list pods = stw_all_pods_of(arena, &workload.live);
    stw_map fates = stw_gather_fates(arena, playback->plan);
    const stw_pod_outcome *worst = NULL;

    explanation->workload = workload.name;
    STW_EACH (pod, pods)
        STW_PUSH(arena, explanation->pods, (stw_pod_outcome){pod->key, outcome_of(scene->census, &fates, pod)});
    STW_EACH (pod, explanation->pods)
        worst = worst && trouble_of(scene, worst) >= trouble_of(scene, pod) ? worst : pod;
    explanation->name = worst ? worst->pod : NULL;
    if (worst) {
        stw_explain_pod(playback, explanation);
        return;
    }
    explanation->outcome = STW_IGNORED;
    explanation->message = stw_format(arena, "%s %s has no pods.", workload.name.kind, workload.name.key);
}
