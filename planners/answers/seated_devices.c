#include "planners/answers/seated_devices.h"

#include "planners/admission/device_claims.h"

static stw_device_result result_of(const stw_api_server *server, const stw_holdings *holdings, const stw_pick *pick)
{
    const stw_device_record *device = &holdings->inventory->devices.items[pick->device];
    stw_device_result result = {device->pool->pool->driver, device->pool->pool->name, .device = device->row->name};
    STW_LIST(stw_measure) consumed = {0};

    if (pick->hold == STW_HOLDS_WHOLE || pick->hold == STW_HOLDS_NOTHING) {
        result.flags = pick->hold == STW_HOLDS_NOTHING ? STW_RESULT_HAS_ADMIN_ACCESS : 0;
        return result;
    }
    STW_EACH_OF (capacity, device->row->capacities)
        STW_PUSH(server->scratch, consumed, (stw_measure){capacity->name, stw_consumed_by(pick, capacity)});
    result.consumed = STW_INTERN_LIST(server->state->interner, consumed.items, consumed.count);
    result.flags = STW_RESULT_IS_SHARE;
    return result;
}

/* Unless every node reaches its devices, it is taken to be tied to its node. */
static const stw_node_term *selector_of(const stw_api_server *server, const stw_simulation *sim,
                                        const stw_allocation *allocation)
{
    stw_interner *interner = server->state->interner;
    stw_str node = sim->snapshot->models[allocation->node]->key;
    stw_requirement is_the_node = {stw_named(server, "metadata.name"), STW_INTERN_LIST(interner, &node, 1), STW_IN};
    stw_node_term term = {.fields = STW_INTERN_LIST(interner, &is_the_node, 1)};

    STW_EACH_PICK (pick, &sim->holdings, allocation) {
        const stw_device_record *device = &sim->holdings.inventory->devices.items[pick->device];

        if (!device->reach || device->reach->size < sim->snapshot->model_count ||
            device->row->flags & STW_DEVICE_BINDS_TO_NODE)
            return STW_INTERN_LIST(interner, &term, 1);
    }
    return NULL;
}

/* The claim with this allocation, and reserved for this pod alone. */
static stw_resource_claim allocated(const stw_api_server *server, const stw_simulation *sim, stw_resource_claim claim,
                                    const stw_allocation *allocation, stw_pod_id pod)
{
    STW_LIST(stw_device_result) results = {0};

    claim.reserved_for = STW_INTERN_LIST(server->state->interner, &sim->snapshot->census->pods[pod]->key, 1);
    if (allocation->node == STW_NONE)
        return claim;
    STW_EACH_PICK (pick, &sim->holdings, allocation)
        STW_PUSH(server->scratch, results, result_of(server, &sim->holdings, pick));
    claim.results = STW_INTERN_LIST(server->state->interner, results.items, results.count);
    claim.node_selector = selector_of(server, sim, allocation);
    claim.allocated_at = server->policy->now;
    claim.flags = STW_DEVICE_CLAIM_ALLOCATED;
    return claim;
}

/* The devices of all its own claims go into one, as those of extended resources do. */
const stw_claim_use *stw_settle_devices(const stw_api_server *server, const stw_simulation *sim, stw_pod_id pod,
                                        stw_settled_claims *settled)
{
    const stw_pod *row = sim->snapshot->census->pods[pod];
    const stw_wants *wants = stw_class_of(sim->snapshot, pod)->wants;
    const stw_claim_use *renewed = stw_renewed_claims(server, row->details->device_claims);
    const stw_allocation *own = wants ? stw_allocation_of(&sim->holdings, pod) : NULL;
    STW_LIST(stw_claim_use) uses = {0};

    if (!own || sim->nodes[pod] == STW_NONE)
        return renewed;
    STW_EACH (want, wants->list)
        if (stw_shared_allocation(&sim->holdings, want))
            STW_PUSH(server->scratch, *settled,
                     allocated(server, sim, *want->shared->row, stw_shared_allocation(&sim->holdings, want), pod));

    stw_device_claim nothing = {0};
    stw_resource_claim claim = {stw_named(server, stw_format(server->scratch, "%s (seated)", row->key)),
                                .asks = STW_INTERN_RECORD(server, nothing)};

    STW_PUSH(server->scratch, *settled, allocated(server, sim, claim, own, pod));
    STW_EACH_OF (use, renewed)
        STW_PUSH(server->scratch, uses, *use);
    STW_PUSH(server->scratch, uses, (stw_claim_use){.claim = claim.key, .origin = STW_EXTENDED_CLAIM});
    return STW_INTERN_LIST(server->state->interner, uses.items, uses.count);
}

void stw_put_settled_claims(const stw_api_server *server, const stw_settled_claims *settled)
{
    STW_EACH (each, *settled) {
        const stw_resource_claim *live = stw_state_find(server->state, STW_RESOURCE_CLAIMS, each->key);
        stw_resource_claim claim = *each;
        STW_LIST(stw_str) users = {0};

        STW_PUSH(server->scratch, users, *claim.reserved_for);
        STW_EACH_OF (user, live ? live->reserved_for : NULL)
            STW_PUSH(server->scratch, users, *user);
        STW_SORT(users, stw_by_name);
        claim.reserved_for = STW_INTERN_LIST(server->state->interner, users.items, users.count);
        stw_state_put(server->state, STW_RESOURCE_CLAIMS, &claim);
    }
}
