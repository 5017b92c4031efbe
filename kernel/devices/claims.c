#include "kernel/devices/claims.h"

#include <stdlib.h>

typedef struct {
    stw_claim_record record;
    size_t reserving_users; /* those on nodes that `reservedFor` lists */
    bool is_named, is_disowned;
} tally;

static bool is_reserved_for(const stw_resource_claim *claim, const stw_pod *pod)
{
    return claim->reserved_for &&
           bsearch(&pod->key, claim->reserved_for, STW_LENGTH(claim->reserved_for), sizeof(stw_str), stw_by_name);
}

static bool is_named_earlier(const stw_pod *pod, const stw_claim_use *use)
{
    for (const stw_claim_use *earlier = pod->details->device_claims; earlier < use; earlier++)
        if (earlier->claim == use->claim)
            return true;
    return false;
}

static void count_user(tally *it, const stw_census *census, stw_pod_id id, const stw_claim_use *use, int64_t cutoff)
{
    const stw_pod *pod = census->pods[id];
    const stw_resource_claim *claim = it->record.row;
    bool is_on_node = census->homes[id] != STW_NONE;
    bool stays = stw_pod_has(pod, STW_POD_DAEMON | STW_POD_MIRROR) || pod->shape->priority < cutoff;

    it->record.owner = id;
    it->record.users++;
    if (is_named_earlier(pod, use))
        return;
    it->record.is_pinned |= is_on_node && stays && use->origin == STW_NAMED_CLAIM;
    it->reserving_users += is_on_node && is_reserved_for(claim, pod);
    it->is_named |= use->origin == STW_NAMED_CLAIM;
    it->is_disowned |= !pod->node && use->origin == STW_GENERATED_CLAIM && use->owner_uid != claim->owner_uid;
}

/* A pod that is not yet running must take its claim as it is, and one that is moved finds a named claim as it left it.
 */
static bool is_own(const tally *it, const stw_census *census, bool pods_linger)
{
    const stw_claim_record *record = &it->record;
    bool is_running = census->pods[record->owner]->node != NULL;

    if (record->users > 1 || record->is_pinned || it->is_disowned || (it->is_named && pods_linger))
        return false;
    if (record->row->flags & STW_DEVICE_CLAIM_TERMINATING && (it->is_named || !is_running))
        return false;
    return is_running || !(record->row->flags & STW_DEVICE_CLAIM_ALLOCATED);
}

stw_claim_register stw_register_claims(stw_arena *arena, const stw_census *census, int64_t priority_cutoff,
                                       bool pods_linger)
{
    stw_claim_register claims = {.census = census};
    size_t most = stw_state_count(census->state, STW_RESOURCE_CLAIMS);
    tally *tallies = STW_NEW(arena, tally, most), *end = tallies;

    stw_map_reserve(arena, &claims.records, most);
    for (stw_pod_id pod = 0; pod < census->pod_count; pod++) {
        STW_EACH_OF (use, census->pods[pod]->details->device_claims) {
            const stw_resource_claim *row = use->origin == STW_FUTURE_CLAIM || !use->claim
                                                ? NULL
                                                : stw_state_find(census->state, STW_RESOURCE_CLAIMS, use->claim);
            stw_map_value *known = row ? STW_MAP_AT(arena, &claims.records, use->claim, 0) : NULL;

            if (known && !known->pointer) {
                *end = (tally){.record = {row, .number = STW_NONE}};
                known->pointer = end++;
            }
            if (known)
                count_user(known->pointer, census, pod, use, priority_cutoff);
        }
    }
    for (tally *it = tallies; it < end; it++) {
        const stw_resource_claim *row = it->record.row;

        it->record.is_pinned |=
            row->flags & STW_DEVICE_CLAIM_RESERVED_FOR_OTHERS || it->reserving_users < STW_LENGTH(row->reserved_for);
        if (!is_own(it, census, pods_linger)) {
            it->record.number = (uint32_t)claims.shared.count;
            STW_PUSH(arena, claims.shared, &it->record);
        } else if (!STW_MAP_GET(&claims.examples, row->asks, 0).constant) {
            STW_MAP_AT(arena, &claims.examples, row->asks, 0)->constant = row->key;
        }
    }
    return claims;
}

const stw_device_claim *stw_future_claim_of(const stw_state *state, const stw_claim_use *use)
{
    const stw_resource_claim *claim = use->claim ? stw_state_find(state, STW_RESOURCE_CLAIMS, use->claim) : NULL;
    const stw_claim_template *template =
        !claim && use->claim_template ? stw_state_find(state, STW_CLAIM_TEMPLATES, use->claim_template) : NULL;

    return claim ? claim->asks : template ? template->asks : NULL;
}

/* What the entry's claim asks, if it is its pod's own and is like some claim of the state. Else null. */
static const stw_device_claim *asked_for_itself(const stw_claim_register *claims, const stw_claim_use *use)
{
    const stw_claim_record *record = stw_record_of_use(claims, use);

    if (use->origin == STW_FUTURE_CLAIM && use->claim)
        return stw_future_claim_of(claims->census->state, use);
    return record && record->number == STW_NONE ? record->row->asks : NULL;
}

const stw_claim_use *stw_telling_claims(stw_arena *arena, const stw_claim_register *claims, const stw_claim_use *uses)
{
    STW_LIST(stw_claim_use) telling = {0};

    STW_EACH_OF (use, uses) {
        stw_str example = STW_MAP_GET(&claims->examples, asked_for_itself(claims, use), 0).constant;

        if (use->origin != STW_EXTENDED_CLAIM)
            STW_PUSH(arena, telling, example ? (stw_claim_use){use->entry, example, .origin = STW_FUTURE_CLAIM} : *use);
    }
    return STW_INTERN_LIST(claims->census->state->interner, telling.items, telling.count);
}
