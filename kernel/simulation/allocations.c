/* Claims get devices and give them back, on the trail. */
#include "kernel/simulation/changes.h"

static void hold_all(stw_simulation *sim, const stw_allocation *allocation, int change)
{
    const stw_inventory *inventory = sim->holdings.inventory;

    STW_EACH_PICK (pick, &sim->holdings, allocation) {
        const stw_device_record *device = &inventory->devices.items[pick->device];

        if (stw_change_hold(&sim->holdings, pick, allocation->node, change) && device->column != STW_NONE)
            sim->free[device->column][stw_is_copy(inventory, device) ? allocation->node : device->home] -= change;
    }
}

static void let_go(stw_simulation *sim, stw_holder holder, change_kind how)
{
    const stw_allocation *allocation = stw_allocation_of(&sim->holdings, holder);

    if (!allocation)
        return;
    record(sim, (stw_change){how, holder, STW_NONE, sim->holdings.current.items[holder]});
    if (how == DEVICES_FREED)
        hold_all(sim, allocation, -1);
    sim->holdings.current.items[holder] = STW_NONE;
}

/* Gives a shared claim its devices or, for a null one, the pod those of all its own claims. */
static void grant(stw_simulation *sim, const stw_device_search *search, stw_pod_id pod, const stw_claim_record *shared)
{
    stw_holder holder = shared ? stw_holder_of_claim(&sim->holdings, shared->number) : pod;
    size_t first = sim->holdings.picks.count;

    for (const stw_choice *choice = search->choices; choice < search->choices + search->choice_count; choice++)
        if (search->claims[choice->claim]->shared == shared)
            STW_PUSH(sim->arena, sim->holdings.picks, choice->pick);
    record(sim, (stw_change){.kind = DEVICES_ALLOCATED, holder});
    hold_all(sim, stw_add_allocation(sim->arena, &sim->holdings, holder, first, search->node), 1);
}

void stw_start_search_on(stw_device_search *search, const stw_simulation *sim, stw_node_id node)
{
    stw_start_search(search, &sim->holdings, &sim->snapshot->devices->sorter, node, sim->models[node]);
}

void stw_allocate_devices(stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    const stw_wants *wants = stw_class_of(sim->snapshot, pod)->wants;
    stw_device_search search;

    if (!wants || wants->fault)
        return;
    let_go(sim, pod, DEVICES_ABANDONED);
    stw_start_search_on(&search, sim, node);
    if (stw_serve_wants(&search, wants) != STW_ALLOCATED)
        return;
    grant(sim, &search, pod, NULL);
    for (size_t index = 0; index < search.claim_count; index++)
        if (search.claims[index]->shared)
            grant(sim, &search, pod, search.claims[index]->shared);
}

void stw_free_devices(stw_simulation *sim, stw_pod_id pod)
{
    const stw_class *class = sim->snapshot->devices ? stw_class_of(sim->snapshot, pod) : NULL;

    if (!class || stw_class_has(class, STW_POD_DAEMON | STW_POD_MIRROR) || class->is_expendable)
        return;
    let_go(sim, pod, DEVICES_FREED);
    if (class->shares_claims)
        STW_EACH (want, class->wants->list)
            if (want->shared && !want->shared->is_pinned && !sim->holdings.users.items[want->shared->number])
                let_go(sim, stw_holder_of_claim(&sim->holdings, want->shared->number), DEVICES_FREED);
}

void stw_undo_allocation(stw_simulation *sim, stw_change change)
{
    stw_holdings *holdings = &sim->holdings;

    if (change.kind == DEVICES_ALLOCATED) {
        const stw_allocation *last = &holdings->allocations.items[--holdings->allocations.count];

        hold_all(sim, last, -1);
        holdings->picks.count = last->first_pick;
        holdings->current.items[change.subject] = STW_NONE;
        return;
    }
    holdings->current.items[change.subject] = change.predecessor;
    if (change.kind == DEVICES_FREED)
        hold_all(sim, stw_allocation_of(holdings, change.subject), 1);
}

void stw_count_claim_users(stw_simulation *sim, const stw_class *class, int change)
{
    STW_EACH (want, class->wants->list)
        if (want->shared)
            sim->holdings.users.items[want->shared->number] += (uint32_t)change;
}

/* A nominated pod that counts as being on its node gets its devices there. */
void stw_start_allocations(stw_simulation *sim)
{
    const stw_snapshot *snapshot = sim->snapshot;
    const stw_census *census = snapshot->census;

    sim->holdings = stw_copy_holdings(sim->arena, snapshot->devices->holdings);
    STW_EACH (device, snapshot->devices->inventory.devices)
        if (device->column != STW_NONE && device->home < snapshot->node_count)
            sim->free[device->column][device->home] -= stw_is_in_use(&sim->holdings, device, device->home);
    for (stw_pod_id pod = (stw_pod_id)census->pending_count; pod < census->pod_count; pod++) {
        if (sim->nodes[pod] == STW_NONE)
            continue;
        if (!census->pods[pod]->node)
            stw_allocate_devices(sim, pod, sim->nodes[pod]);
        if (stw_class_of(snapshot, pod)->shares_claims)
            stw_count_claim_users(sim, stw_class_of(snapshot, pod), 1);
    }
    stw_trail_commit(sim);
}
