#include "planners/what_if/provisioning.h"

#include <inttypes.h>

#include "kernel/index/gangs.h"
#include "planners/admission/pods.h"
#include "planners/what_if/replicas.h"

/* The API allows 32 sets of 16,384. */
#define MOST_REQUESTED_PODS (32 * 16384)

stw_open_requests stw_find_open_requests(stw_arena *arena, const stw_state *state)
{
    stw_open_requests requests = {0};
    stw_map has_members = {0};

    if (!stw_state_count(state, STW_PROVISIONING_REQUESTS))
        return requests;
    STW_EACH_ROW (stw_pod, pod, state, STW_PODS)
        if (stw_is_member(pod) && pod->shape->gang->source == STW_PROVISIONING_GANG)
            STW_MAP_AT(arena, &has_members, pod->shape->gang->key, 0)->number = true;
    STW_EACH_ROW (stw_provisioning_request, request, state, STW_PROVISIONING_REQUESTS)
        if (request->flags & STW_REQUEST_IS_ATOMIC &&
            !(request->flags & (STW_REQUEST_PROVISIONED | STW_REQUEST_IS_OVER)) &&
            !STW_MAP_GET(&has_members, request->key, 0).number)
            STW_PUSH(arena, requests, *request);
    STW_SORT(requests, stw_by_name);
    return requests;
}

static stw_str name_of_set(const stw_api_server *server, const stw_provisioning_request *request,
                           const stw_pod_set *set)
{
    return stw_named(server, stw_format(server->scratch, "%s-%td", request->key, set - request->pod_sets));
}

static stw_str name_of_pod(const stw_api_server *server, stw_str set, int64_t index)
{
    return stw_named(server, stw_format(server->scratch, "%s-%" PRId64, set, index));
}

/* Why its pods cannot be made, or null. */
static const char *why_unusable(const stw_api_server *server, const stw_provisioning_request *request)
{
    int64_t pods = 0;

    STW_EACH_OF (set, request->pod_sets) {
        stw_str name = name_of_set(server, request, set);

        if (!stw_state_find(server->state, STW_POD_TEMPLATES, set->pod_template))
            return stw_format(server->scratch, "its PodTemplate %s is not in the input", set->pod_template);
        if ((pods += set->count) > MOST_REQUESTED_PODS)
            return "it asks for more pods than its API allows";
        for (int64_t index = 0; index < set->count; index++)
            if (stw_state_find(server->state, STW_PODS, name_of_pod(server, name, index)))
                return stw_format(server->scratch, "another pod has the name %s", name_of_pod(server, name, index));
    }
    return NULL;
}

/* The gates of a template are lifted once the request is met, so they do not hold these pods. */
static stw_pod model_for(const stw_api_server *server, const stw_provisioning_request *request,
                         const stw_workload *template)
{
    stw_gang_name name = {request->key, STW_PROVISIONING_GANG};
    stw_shape shape = *template->shape;
    stw_pod_details details = *template->details;

    shape.gang = STW_INTERN_RECORD(server, name);
    details.flags &= ~(uint64_t)STW_POD_GATED;
    details.kueue_queue = NULL;

    stw_pod model = {.shape = STW_INTERN_RECORD(server, shape),
                     .details = STW_INTERN_RECORD(server, details),
                     .node = template->node,
                     .pin = template->pin};

    model = stw_admit_pod(server, model, (stw_surplus){0});
    model.created = request->created;
    return model;
}

static void add_set(stw_claim_desk *desk, const stw_provisioning_request *request, const stw_pod_set *set)
{
    const stw_api_server *server = desk->server;
    const stw_workload *template = stw_state_find(server->state, STW_POD_TEMPLATES, set->pod_template);
    stw_replicator replicator = {desk, STW_POD_TEMPLATES, *template, .model = model_for(server, request, template)};

    replicator.workload.key = name_of_set(server, request, set);
    for (int64_t index = 0; index < set->count; index++) {
        stw_pod pod = stw_replica_numbered(&replicator, index);

        stw_state_put(server->state, STW_PODS, &pod);
    }
}

void stw_add_requested_pods(const stw_api_server *server, const stw_open_requests *requests)
{
    stw_claim_desk desk = {server, .ledger = stw_open_ledger(server->scratch, server->state, server->policy->now)};

    STW_EACH (request, *requests) {
        const char *why = why_unusable(server, request);

        if (why)
            stw_caution(server, "ProvisioningRequest %s gets no node: %s", request->key, why);
        else
            STW_EACH_OF (set, request->pod_sets)
                add_set(&desk, request, set);
    }
}
