/* The pods of an overview. */
#pragma once

#include "planners/explain/playback.h"
#include "planners/scene/workloads.h"

/* Fills in `pending`, and each node's `pods`. The playback stands at the plan's end. */
void stw_view_pods(const stw_playback *playback, stw_lineages *lineages, stw_overview *overview);
