/* The parts of an overview that gather and rank. */
#pragma once

#include "planners/explain/playback.h"
#include "planners/scene/workloads.h"

/* The playback stands after the placements, and the overview has its nodes. */
void stw_rank_blockers(const stw_playback *playback, stw_lineages *lineages, stw_overview *overview);

void stw_rank_stuck_pods(stw_arena *arena, stw_lineages *lineages, stw_overview *overview);

void stw_find_milestones(stw_arena *arena, const stw_scene *scene, stw_overview *overview);
