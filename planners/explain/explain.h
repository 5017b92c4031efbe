/* The parts of `explain`. Each is given a playback that has not begun, and an explanation with only its name. */
#pragma once

#include "planners/documents/explanation.h"
#include "planners/explain/playback.h"

void stw_explain_pod(stw_playback *playback, stw_explanation *explanation);
void stw_explain_node(stw_playback *playback, stw_explanation *explanation);
void stw_explain_workload(stw_playback *playback, stw_kind kind, stw_explanation *explanation);

/* Lists the pod among the obstacles, if it blocks a drain or must finish first. */
void stw_note_if_obstacle(const stw_playback *playback, stw_pod_id pod, stw_explanation *explanation);

/* The plan's entry for this node, or null. */
const stw_new_node *stw_new_node_named(const stw_plan *plan, stw_str name);
const stw_removal *stw_removal_of(const stw_plan *plan, stw_str node);
