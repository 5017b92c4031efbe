#include "planners/admission/device_claims.h"

#include "kernel/devices/wants.h"
#include "kernel/state/matching.h"

#define CLAIM_COUNT "count/resourceclaims.resource.k8s.io"
#define OF_A_CLASS ".deviceclass.resource.k8s.io/devices"

const stw_claim_use *stw_renewed_claims(const stw_api_server *server, const stw_claim_use *uses)
{
    STW_LIST(stw_claim_use) renewed = {0};

    STW_EACH_OF (use, uses) {
        if (use->origin == STW_GENERATED_CLAIM)
            STW_PUSH(server->scratch, renewed,
                     (stw_claim_use){use->entry, use->claim, use->claim_template, NULL, STW_FUTURE_CLAIM});
        else if (use->origin != STW_EXTENDED_CLAIM)
            STW_PUSH(server->scratch, renewed, *use);
    }
    return STW_INTERN_LIST(server->state->interner, renewed.items, renewed.count);
}

static void release(const stw_api_server *server, stw_resource_claim claim, stw_str pod)
{
    STW_LIST(stw_str) others = {0};

    STW_EACH_OF (user, claim.reserved_for)
        if (*user != pod)
            STW_PUSH(server->scratch, others, *user);
    claim.reserved_for = STW_INTERN_LIST(server->state->interner, others.items, others.count);
    if (!others.count && !(claim.flags & STW_DEVICE_CLAIM_RESERVED_FOR_OTHERS))
        claim = (stw_resource_claim){claim.key, claim.owner_uid, claim.asks, .allocated_at = STW_NO_TIME,
                                     .flags = claim.flags & STW_DEVICE_CLAIM_TERMINATING};
    stw_state_put(server->state, STW_RESOURCE_CLAIMS, &claim);
}

void stw_release_claims(const stw_api_server *server, const stw_pod *pod)
{
    STW_EACH_OF (use, pod->details->device_claims) {
        const stw_resource_claim *claim = use->claim && use->origin != STW_FUTURE_CLAIM
                                              ? stw_state_find(server->state, STW_RESOURCE_CLAIMS, use->claim)
                                              : NULL;

        if (claim)
            release(server, *claim, pod->key);
    }
}

/* The class whose devices the resource counts, or null. An extended resource counts those that stand in for it. */
static stw_str class_counted_by(const stw_state *state, stw_str resource)
{
    const char *mark = strstr(resource, OF_A_CLASS), *implied = "requests." STW_CLASS_RESOURCE_PREFIX;

    if (mark && strcmp(mark, OF_A_CLASS) == 0)
        return stw_intern(state->interner, resource, (size_t)(mark - resource));
    if (stw_starts_with(resource, implied))
        return stw_intern_text(state->interner, resource + strlen(implied));
    return stw_starts_with(resource, "requests.") && strchr(resource, '/')
               ? stw_class_serving(state, stw_intern_text(state->interner, resource + strlen("requests.")))
               : NULL;
}

/* A quota charges the most that a request could get. */
static int64_t count_devices(const stw_device_claim *claim, stw_str class)
{
    int64_t total = 0, most = 0;

    STW_EACH_OF (request, claim->requests) {
        int64_t count =
            request->count == STW_ALL_DEVICES ? STW_MOST_DEVICES_A_CLAIM : STW_MIN(request->count, INT32_MAX);

        most = request->device_class == class ? STW_MAX(most, count) : most;
        if (request + 1 == request_end || request[1].name != request->name) {
            total += most;
            most = 0;
        }
    }
    return total;
}

int64_t stw_device_claims_use_of(const stw_state *state, stw_str resource, const stw_device_claim *claim)
{
    stw_str class = class_counted_by(state, resource);

    return class ? count_devices(claim, class) : stw_is(resource, CLAIM_COUNT) ? 1 : -1;
}

int64_t stw_own_claims_use_of(const stw_state *state, stw_str resource, const stw_shape *shape,
                              const stw_pod_details *details)
{
    stw_str class = class_counted_by(state, resource);
    int64_t total = 0;

    if (!class && !stw_is(resource, CLAIM_COUNT))
        return -1;
    STW_EACH_OF (use, details->device_claims) {
        bool is_own = use->origin == STW_GENERATED_CLAIM || use->origin == STW_FUTURE_CLAIM;
        const stw_device_claim *claim = is_own ? stw_future_claim_of(state, use) : NULL;

        total += !claim ? 0 : class ? count_devices(claim, class) : 1;
    }
    STW_EACH_OF (asked, class && !stw_starts_with(resource, "requests.") ? shape->requests : NULL)
        total += stw_class_serving(state, asked->resource) == class ? STW_MIN(asked->amount, INT32_MAX) : 0;
    return total;
}
