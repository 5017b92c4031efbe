/* Why a node stays, more exactly than its reason says. */
#pragma once

#include "planners/documents/overview.h"
#include "planners/explain/playback.h"

/* The pod that has no other place, unless the plan itself puts that one on the node. Else null. */
stw_str stw_own_homeless_pod(const stw_plan *plan, const stw_unremovable *kept);

/* Equal words have one address. */
const char *stw_stay_words(const stw_plan *plan, const stw_unremovable *kept, bool takes_pods);

/* Whether no node takes the pod, which is on none. One that needs another pod beside it is not judged alone. */
bool stw_fits_nowhere(const stw_simulation *sim, stw_pod_id pod);

/* Of a node that has its `why` and `homeless`: whether the next function would look at it. */
bool stw_may_have_a_refusal(const stw_node_view *view);

/* Gives the overview's nodes their `refusal`, as many as can be afforded. The playback stands at the plan's end. */
void stw_find_refusals(const stw_playback *playback, stw_overview *overview);
