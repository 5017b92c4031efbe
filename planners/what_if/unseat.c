#include "planners/what_if/unseat.h"

#include "planners/admission/device_claims.h"

/* The claim of an ephemeral volume goes with its pod, and the next pod gets a new one. */
static void renew_ephemeral_claims(stw_claim_desk *desk, const stw_pod *pod)
{
    STW_EACH_OF (use, pod->details->pvcs) {
        const stw_pvc *old = use->owner_uid ? stw_state_find(desk->server->state, STW_PVCS, use->claim) : NULL;

        if (!old)
            continue;

        stw_charges charges = stw_charges_of_claim(desk->ledger, pod->shape->namespace_name, &old->terms);

        stw_refund(desk->ledger->used, &charges, false);
        stw_admit_claim(desk, (stw_pvc){old->key, stw_named(desk->server, ""), old->owner_uid, old->terms,
                                        .selector = old->selector});
    }
}

void stw_unseat(stw_claim_desk *desk, stw_pod pod)
{
    const stw_api_server *server = desk->server;
    stw_pod_details details = *pod.details;

    stw_release_claims(server, &pod);
    details.nominated_node = NULL;
    details.device_claims = stw_renewed_claims(server, details.device_claims);
    details.flags &= ~(uint64_t)(STW_POD_HAS_START_TIME | STW_POD_PREEMPTED);
    pod.details = STW_INTERN_RECORD(server, details);
    pod.node = NULL;
    renew_ephemeral_claims(desk, &pod);
    stw_state_put(server->state, STW_PODS, &pod);
}
