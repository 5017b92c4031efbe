/* Whose each ResourceClaim is. A claim that goes wherever its one pod goes is that pod's own: only what it asks
 * matters, so replicas stay one class. Any other claim that a pod uses is shared, and is known by its name. */
#pragma once

#include "kernel/index/census.h"

/* The most pods that a claim can be reserved for. */
#define STW_MOST_CLAIM_USERS 256

typedef struct {
    const stw_resource_claim *row;
    uint32_t users;
    uint32_t number;  /* among the shared claims; STW_NONE for a pod's own */
    stw_pod_id owner; /* of a pod's own */
    bool is_pinned;   /* no drain can free it */
} stw_claim_record;

typedef struct {
    const stw_census *census;
    STW_LIST(stw_claim_record *) shared;
    stw_map records;  /* by key; only of the claims that some pod of the census uses */
    stw_map examples; /* by what they ask: the key of the first claim that is a pod's own */
} stw_claim_register;

/* A pod below the cutoff is never drained. If `pods_linger`, a pod's replacement comes while it still has its claims,
 * so a claim that it names is never its own. */
stw_claim_register stw_register_claims(stw_arena *arena, const stw_census *census, int64_t priority_cutoff,
                                       bool pods_linger);

/* The record of the claim that an entry has now, or null. */
static inline const stw_claim_record *stw_record_of_use(const stw_claim_register *claims, const stw_claim_use *use)
{
    return use->origin == STW_FUTURE_CLAIM || !use->claim ? NULL : STW_MAP_GET(&claims->records, use->claim, 0).pointer;
}

/* A pod's entries as its class has them. Each of its own claims becomes a future one, which is the same for all claims
 * that ask the same. Threads may call this at once. */
const stw_claim_use *stw_telling_claims(stw_arena *arena, const stw_claim_register *claims, const stw_claim_use *uses);

/* What a future claim will ask; null if its template is missing. */
const stw_device_claim *stw_future_claim_of(const stw_state *state, const stw_claim_use *use);
