/* Writes into the state the devices that a simulation has given to pods. */
#pragma once

#include "kernel/simulation/simulation.h"
#include "planners/admission/server.h"

/* The claims that must be put in the state, in their order. That waits, since the simulation still reads its rows. */
typedef STW_LIST(stw_resource_claim) stw_settled_claims;

/* Returns the entries of a pod that has landed or lost its node, and adds the claims that hold its devices now. */
const stw_claim_use *stw_settle_devices(const stw_api_server *server, const stw_simulation *sim, stw_pod_id pod,
                                        stw_settled_claims *settled);

/* Call it once the pods have let go of their old claims. */
void stw_put_settled_claims(const stw_api_server *server, const stw_settled_claims *settled);
