/* What keeps nodes that could otherwise go. */
#pragma once

#include "planners/explain/playback.h"
#include "planners/scene/workloads.h"

/* Of one of our own plans or drains. */
stw_blockers stw_find_blockers(stw_arena *arena, const stw_plan *plan);

/* How a pod keeps the node that it is on. The reason is STW_REMOVABLE if it does not. */
stw_blocker stw_blocker_of_pod(const stw_playback *playback, stw_lineages *lineages, stw_pod_id pod);

/* Whether they have one subject and one cause. */
bool stw_is_same_blocker(const stw_blocker *one, const stw_blocker *other);
