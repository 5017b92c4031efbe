/* ResourceClaims, as their controller and the quotas treat them. */
#pragma once

#include "planners/admission/server.h"

/* A pod's entries as a new pod of the same template has them: each template gives it a claim of its own. */
const stw_claim_use *stw_renewed_claims(const stw_api_server *server, const stw_claim_use *uses);

/* The pod is gone, so its claims are no longer reserved for it. One that is then reserved for nobody loses its devices.
 */
void stw_release_claims(const stw_api_server *server, const stw_pod *pod);

/* What one claim counts for under a quota's resource; -1 for a resource that is not one of claims or their devices. */
int64_t stw_device_claims_use_of(const stw_state *state, stw_str resource, const stw_device_claim *claim);

/* The same for what lives and dies with a pod: the claims from its templates, and that for its extended resources. */
int64_t stw_own_claims_use_of(const stw_state *state, stw_str resource, const stw_shape *shape,
                              const stw_pod_details *details);
