/* The parts of an overview that gather and rank. */
#pragma once

#include "planners/explain/playback.h"
#include "planners/scene/workloads.h"

void stw_rank_stuck_pods(stw_arena *arena, stw_lineages *lineages, stw_overview *overview);

void stw_find_milestones(stw_arena *arena, const stw_scene *scene, stw_overview *overview);

/* See the overview's `growth_cost`. */
double stw_growth_cost(stw_arena *arena, const stw_scene *scene, const stw_plan *plan);
