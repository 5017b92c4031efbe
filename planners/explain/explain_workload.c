/* What a plan does with the pods of one workload. */
#include "planners/explain/explain.h"
#include "planners/scene/drain_rules.h"
#include "planners/what_if/reference.h"

static void note(stw_arena *arena, stw_map *outcomes, stw_str name, stw_outcome outcome)
{
    STW_MAP_AT(arena, outcomes, name, 0)->number = outcome;
}

/* By the name of each pod that does not simply stay, and of each node that goes. A later step overrides an earlier. */
static stw_map gather_outcomes(stw_arena *arena, const stw_plan *plan)
{
    stw_map outcomes = {0};

    STW_EACH (eviction, plan->evictions)
        if (eviction->at <= plan->now)
            note(arena, &outcomes, eviction->pod, STW_REMOVED);
    STW_EACH (preemption, plan->preemptions)
        STW_EACH (victim, preemption->victims)
            note(arena, &outcomes, *victim, STW_REMOVED);
    STW_EACH (placement, plan->placements)
        note(arena, &outcomes, placement->pod, STW_PLACED);
    STW_EACH (stuck, plan->unschedulable)
        note(arena, &outcomes, stuck->pod, STW_LEFT_UNSCHEDULABLE);
    STW_EACH (removal, plan->scale_down) {
        note(arena, &outcomes, removal->node, STW_REMOVED);
        STW_EACH (move, removal->moves)
            note(arena, &outcomes, move->pod, STW_MOVED);
    }
    return outcomes;
}

static stw_outcome outcome_of(const stw_census *census, const stw_map *outcomes, const stw_pod *pod)
{
    size_t own = STW_MAP_GET(outcomes, pod->key, 0).number;

    if (stw_pod_named(census, pod->key) == STW_NONE)
        return STW_IGNORED;
    return (stw_outcome)(own ? own : STW_MAP_GET(outcomes, pod->node, 0).number);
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
    stw_map outcomes = gather_outcomes(arena, playback->plan);
    const stw_pod_outcome *worst = NULL;

    explanation->workload = workload.name;
    STW_EACH (pod, pods)
        STW_PUSH(arena, explanation->pods, (stw_pod_outcome){pod->key, outcome_of(scene->census, &outcomes, pod)});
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
