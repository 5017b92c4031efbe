/* Gives a snapshot its devices: who wants which, and who holds which. */
#include "kernel/snapshot/builder.h"

/* How long kube-scheduler waits for a device's binding conditions. */
#define BINDING_TIMEOUT (10 * STW_MINUTE)

void stw_start_devices(stw_builder *builder)
{
    static const stw_kind kinds[] = {STW_RESOURCE_SLICES, STW_DEVICE_CLASSES, STW_RESOURCE_CLAIMS, STW_CLAIM_TEMPLATES};
    stw_snapshot *snapshot = builder->snapshot;
    size_t objects = 0;

    snapshot->first_device_column = STW_NONE;
    for (size_t index = 0; index < STW_COUNT_OF(kinds); index++)
        objects += stw_state_count(builder->state, kinds[index]);
    if (!objects)
        return;
    snapshot->devices = builder->devices = STW_NEW(builder->arena, stw_devices, 1);
    builder->devices->claims = stw_register_claims(builder->arena, snapshot->census, snapshot->options.priority_cutoff,
                                                   snapshot->options.pods_linger);
}

static void take_inventory(stw_builder *builder)
{
    const stw_snapshot *snapshot = builder->snapshot;
    stw_node_id *members = stw_new_ids(builder->arena, snapshot->templates.count);

    STW_EACH (template, snapshot->templates)
        if (template->device_node)
            members[template - snapshot->templates.items] = stw_node_named(snapshot->census, template->device_node);
    builder->devices->inventory = stw_take_inventory(snapshot->census, &builder->index, members);
    builder->devices->sorter = stw_sort_devices(builder->state, &builder->index, &builder->devices->inventory);
}

static void hold_results(stw_builder *builder, const stw_resource_claim *claim)
{
    stw_holdings *holdings = &builder->devices->holdings;

    STW_EACH_OF (result, claim->results) {
        stw_pick pick = {stw_device_of_result(holdings->inventory, result), STW_HOLDS_WHOLE, result->consumed};

        if (pick.device == STW_NONE || result->flags & STW_RESULT_HAS_ADMIN_ACCESS)
            continue;
        if (result->flags & STW_RESULT_IS_SHARE && stw_is_shareable(&holdings->inventory->devices.items[pick.device]))
            pick.hold = STW_HOLDS_RECORDED_SHARE;
        stw_change_hold(holdings, &pick, STW_NONE, 1);
        STW_PUSH(builder->arena, holdings->picks, pick);
    }
}

static const stw_node_set *reach_of_allocation(stw_builder *builder, const stw_resource_claim *claim)
{
    bool is_overdue = claim->flags & STW_DEVICE_CLAIM_BINDING_UNMET &&
                      stw_older_than(claim->allocated_at, BINDING_TIMEOUT, builder->snapshot->options.now);

    return is_overdue || claim->flags & STW_DEVICE_CLAIM_BINDING_FAILED
               ? builder->index.sets.none
               : stw_nodes_matching(&builder->index, claim->node_selector, true);
}

/* A claim that no pod uses holds its devices too, and nothing frees those. */
static void hold_allocated_devices(stw_builder *builder)
{
    const stw_census *census = builder->snapshot->census;
    const stw_claim_register *claims = &builder->devices->claims;
    stw_holdings *holdings = &builder->devices->holdings;

    for (stw_pod_id pod = (stw_pod_id)census->pending_count; pod < census->pod_count; pod++) {
        size_t first = holdings->picks.count;

        STW_EACH_OF (use, census->pods[pod]->details->device_claims)
            if (stw_record_of_use(claims, use) && stw_record_of_use(claims, use)->number == STW_NONE)
                hold_results(builder, stw_record_of_use(claims, use)->row);
        if (holdings->picks.count > first)
            stw_add_allocation(builder->arena, holdings, pod, first, STW_NONE);
    }
    STW_EACH (shared, claims->shared) {
        size_t first = holdings->picks.count;

        if (!((*shared)->row->flags & STW_DEVICE_CLAIM_ALLOCATED))
            continue;
        hold_results(builder, (*shared)->row);
        stw_add_allocation(builder->arena, holdings, stw_holder_of_claim(holdings, (*shared)->number), first, STW_NONE)
            ->reach = reach_of_allocation(builder, (*shared)->row);
    }

    size_t used = holdings->picks.count;

    STW_EACH_ROW (stw_resource_claim, claim, builder->state, STW_RESOURCE_CLAIMS)
        if (!STW_MAP_GET(&claims->records, claim->key, 0).pointer)
            hold_results(builder, claim);
    holdings->picks.count = used;
}

/* Holds the template's copy of a member's device, or a device of the template itself. */
static void hold_for_daemon(stw_devices *devices, stw_model_id template, const stw_pod *daemon, stw_pick pick)
{
    const stw_device_record *records = devices->inventory.devices.items;

    STW_EACH (copy, devices->inventory.sites[template].devices)
        if (records[*copy].original == records[pick.device].original)
            stw_change_hold(&devices->holdings, &(stw_pick){*copy, pick.hold, pick.measures}, STW_NONE, 1);
    if (records[pick.device].reach && pick.hold != STW_HOLDS_NOTHING && !devices->daemon_with_remote_devices)
        devices->daemon_with_remote_devices = daemon->key;
}

/* A member's daemon pod gets the like of what it has there. One that comes from a DaemonSet gets what it asks for. */
static void serve_daemon(stw_builder *builder, stw_model_id template, const stw_pod *daemon, const stw_class *class)
{
    stw_devices *devices = builder->devices;
    stw_pod_id id = daemon->node ? stw_pod_named(builder->snapshot->census, daemon->key) : STW_NONE;
    const stw_allocation *allocation = id == STW_NONE ? NULL : stw_allocation_of(&devices->holdings, id);
    stw_device_search search;

    stw_start_search(&search, &devices->holdings, &devices->sorter, STW_NONE, template);
    if (allocation) {
        STW_EACH_PICK (pick, &devices->holdings, allocation)
            hold_for_daemon(devices, template, daemon, *pick);
    } else if (class->wants && !class->wants->fault && stw_serve_wants(&search, class->wants) == STW_ALLOCATED) {
        for (size_t index = 0; index < search.choice_count; index++)
            hold_for_daemon(devices, template, daemon, search.choices[index].pick);
    }
}

static void serve_daemons(stw_builder *builder)
{
    const stw_snapshot *snapshot = builder->snapshot;

    for (size_t template = 0; template <snapshot->templates.count; template ++)
        for (size_t pod = 0; pod < snapshot->templates.items[template].pods.count; pod++)
            serve_daemon(builder, stw_model_of_template(snapshot, template),
                         &snapshot->templates.items[template].pods.items[pod],
                         &snapshot->classes.items[snapshot->template_class_ids[template][pod]]);
}

void stw_find_devices(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;
    stw_devices *devices = builder->devices;

    if (!devices)
        return;
    take_inventory(builder);

    stw_want_maker maker = {builder->state, &devices->sorter, .claims = &devices->claims};

    STW_EACH (class, snapshot->classes) {
        class->wants = stw_wants_of(&maker, class->shape, class->details->device_claims);
        if (class->wants)
            STW_EACH (want, class->wants->list)
                class->shares_claims |= want->shared != NULL;
    }
    devices->holdings = stw_start_holdings(builder->arena, &devices->inventory, snapshot->census->pod_count,
                                           devices->claims.shared.count);
    hold_allocated_devices(builder);
    serve_daemons(builder);
    stw_add_device_columns(builder, &maker);
}
