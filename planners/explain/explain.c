#include "planners/explain/explain.h"

#include "planners/answers/answers.h"
#include "planners/answers/questions.h"
#include "planners/explain/blockers.h"
#include "planners/reasons/not_found.h"
#include "planners/what_if/reference.h"

void stw_note_if_obstacle(const stw_playback *playback, stw_pod_id pod, stw_explanation *explanation)
{
    stw_lineages lineages = {.arena = playback->arena, .state = playback->scene->state};
    stw_obstacle obstacle = {stw_blocker_of_pod(playback, &lineages, pod),
                             .pod = playback->scene->census->pods[pod]->key};

    if (obstacle.blocker.reason)
        STW_PUSH(playback->arena, explanation->obstacles, obstacle);
}

const stw_new_node *stw_new_node_named(const stw_plan *plan, stw_str name)
{
    STW_EACH (node, plan->new_nodes)
        if (node->name == name)
            return node;
    return NULL;
}

const stw_removal *stw_removal_of(const stw_plan *plan, stw_str node)
{
    STW_EACH (removal, plan->scale_down)
        if (removal->node == node)
            return removal;
    return NULL;
}

stw_explanation *stw_make_explanation(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_kind kind,
                                      const char *name)
{
    stw_str key = stw_intern_text(state->interner, name);
    const stw_plan *plan = stw_make_plan_watching(arena, state, policy, kind == STW_PODS ? key : NULL);

    if (!stw_is_workload_kind(kind) && !stw_state_find(state, kind, key) &&
        !(kind == STW_NODES && stw_new_node_named(plan, key)))
        stw_fail_not_found(arena, "explain", state, kind, name);

    stw_playback playback = stw_start_playback(arena, plan);
    stw_explanation *explanation = STW_NEW(arena, stw_explanation, 1);

    *explanation =
        (stw_explanation){.is_node = kind == STW_NODES, .name = key, .now = plan->now, .warnings = plan->warnings};
    if (stw_is_workload_kind(kind))
        stw_explain_workload(&playback, kind, explanation);
    else if (explanation->is_node)
        stw_explain_node(&playback, explanation);
    else
        stw_explain_pod(&playback, explanation);
    return explanation;
}
