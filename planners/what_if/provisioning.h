/* Atomic ProvisioningRequests that ask for nodes ahead of their pods. */
#pragma once

#include "planners/admission/server.h"

/* Those that are neither provisioned nor over, and have no member. By name. */
typedef STW_LIST(stw_provisioning_request) stw_open_requests;

stw_open_requests stw_find_open_requests(stw_arena *arena, const stw_state *state);

/* Adds the pending pods that each stands for. One whose pods cannot all be made gets a warning, and none. */
void stw_add_requested_pods(const stw_api_server *server, const stw_open_requests *requests);
