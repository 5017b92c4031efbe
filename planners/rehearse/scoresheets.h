/* A simulated scheduler for a scene, and its findings as parts of documents. */
#pragma once

#include "kernel/scheduler/scheduler.h"
#include "planners/scene/scene.h"

/* For a scene with scores. Change what you will, and then start it. */
static inline stw_scheduler stw_scheduler_for(stw_arena *arena, const stw_scene *scene, stw_simulation *sim)
{
    return (stw_scheduler){
        .arena = arena, .sim = sim, .budgets = {scene->pdbs, scene->pdbs_over}, .gangs = scene->gangs};
}

/* One candidate's scores. Its `node` is left null. */
stw_node_score stw_read_scores(const stw_board *board, const stw_class *class, size_t place);

stw_preemption stw_word_preemption(stw_arena *arena, const stw_census *census, stw_pod_id pod, stw_str node,
                                   const stw_pod_id *victims, size_t count);
