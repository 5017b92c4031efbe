/* The particulars of refusals: the numbers, taints and labels behind kube-scheduler's words. */
#pragma once

#include "kernel/simulation/simulation.h"
#include "planners/documents/explanation.h"

/* Each reason for which the present nodes refuse a placeable pod. The caller fills in `message` and `groups`. */
stw_refusal_details *stw_gather_refusal_details(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod);

/* What one node lacks for the pod; "" if there is nothing to add to the reason, or the node takes it. */
const char *stw_refusal_detail_of(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod, stw_node_id node);
