/* Why a node cannot serve a pod's resource claims, in words. */
#pragma once

#include "kernel/simulation/simulation.h"

/* Names the claim, and the request and selector that fail. Only for a node that DynamicResources refuses. */
const char *stw_why_no_devices(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod, stw_node_id node);
