/* Devices as resources, so that vector scans skip the nodes that have too few and the packer can count them. Each
 * driver that some class needs has a column: the devices of a node that nothing holds whole. Where a node's devices
 * differ, that is only a bound, and the search decides. */
#include "kernel/snapshot/builder.h"

/* The allocatable amount of an extended resource on a node whose devices stand in for it. */
#define PLENTY (1 << 24)

typedef struct {
    stw_builder *builder;
    stw_map columns;    /* by driver, plus one */
    stw_map demands[2]; /* by whether it comes with its node; then by the demand without devices, and the wants */
} columnist;

static uint32_t column_of(columnist *it, stw_str driver)
{
    stw_builder *builder = it->builder;
    size_t *known = &STW_MAP_AT(builder->arena, &it->columns, driver, 0)->number;

    if (!*known) {
        const char *name = stw_format(builder->arena, "devices of %s", driver);

        STW_PUSH(builder->arena, builder->snapshot->resources, stw_intern_text(builder->state->interner, name));
        *known = builder->snapshot->resources.count;
    }
    return (uint32_t)*known - 1;
}

static void add_need(stw_arena *arena, stw_demand *demand, stw_need more)
{
    STW_EACH (need, demand->others) {
        if (need->resource == more.resource) {
            need->amount += more.amount;
            return;
        }
    }
    STW_PUSH(arena, demand->others, more);
}

static void add_request(columnist *it, stw_demand *demand, const stw_wanted_claim *claim,
                        const stw_wanted_request *first)
{
    int64_t least = STW_MOST_DEVICES_A_CLAIM;

    STW_EACH_ALTERNATIVE (each, claim, first) {
        if (each->row->has_admin_access || each->selection->only_driver != first->selection->only_driver)
            return;
        least = STW_MIN(least, stw_least_count(each));
    }
    if (first->selection->only_driver)
        add_need(it->builder->arena, demand, (stw_need){column_of(it, first->selection->only_driver), least});
}

static bool is_only_served_by_devices(const stw_builder *builder, const stw_wants *wants, uint32_t resource)
{
    STW_EACH (want, wants->list)
        if (want->where == builder->index.sets.all && want->name == builder->snapshot->resources.items[resource])
            return true;
    return false;
}

/* Such a pod counts for no device here: a template has only those that its daemons leave. */
static bool comes_with_node(const stw_class *class)
{
    return stw_class_has(class, STW_POD_DAEMON | STW_POD_MIRROR);
}

static const stw_demand *with_devices(columnist *it, const stw_class *class, const stw_demand *plain)
{
    stw_builder *builder = it->builder;
    const stw_wants *wants = class->wants;
    stw_map_value *known = STW_MAP_AT(builder->arena, &it->demands[comes_with_node(class)], plain, wants);

    if (known->pointer)
        return known->pointer;

    stw_demand *demand = known->pointer = STW_NEW(builder->arena, stw_demand, 1);

    *demand = (stw_demand){.cpu = plain->cpu, .memory = plain->memory};
    STW_EACH (need, plain->others)
        if (!is_only_served_by_devices(builder, wants, need->resource))
            add_need(builder->arena, demand, *need);
    STW_EACH (want, wants->list)
        if (!comes_with_node(class) && stw_is_always_searched_for(want, &builder->index.sets) && !want->claim->fault)
            STW_EACH_REQUEST (first, want->claim)
                add_request(it, demand, want->claim, first);
    STW_EACH (need, plain->needs)
        if (need->resource < STW_FIRST_OTHER_RESOURCE)
            STW_PUSH(builder->arena, demand->needs, *need);
    STW_EACH (need, demand->others)
        STW_PUSH(builder->arena, demand->needs, *need);
    return demand;
}

static const stw_node_set *models_that_count(stw_builder *builder, const stw_class *class)
{
    stw_set_maker *sets = &builder->index.sets;
    const stw_node_set *models = sets->all;

    STW_EACH (want, class->wants->list) {
        if (!stw_is_always_searched_for(want, sets) || want->claim->fault || want->claim->constraints)
            return NULL;
        STW_EACH (request, want->claim->requests) {
            const stw_device_request *row = request->row;

            if (!request->selection->even || row->alternative || row->has_admin_access || stw_asks_for_all(request))
                return NULL;
            models = stw_intersect(sets, models, request->selection->even);
        }
    }
    return comes_with_node(class) ? NULL : models;
}

static void widen_columns(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;
    int64_t **allocatable = STW_NEW(builder->arena, int64_t *, snapshot->resources.count);

    builder->devices->delegating = STW_NEW(builder->arena, const stw_node_set *, snapshot->resources.count);
    for (uint32_t column = 0; column < snapshot->resources.count; column++) {
        bool counts_devices = column >= snapshot->first_device_column;

        allocatable[column] =
            counts_devices ? STW_NEW(builder->arena, int64_t, snapshot->model_count) : snapshot->allocatable[column];
        builder->devices->delegating[column] = counts_devices ? builder->index.sets.all : NULL;
    }
    snapshot->allocatable = allocatable;
}

/* A template has what its daemons leave. */
static void count_devices(const columnist *it)
{
    stw_devices *devices = it->builder->devices;

    STW_EACH (device, devices->inventory.devices) {
        if (device->home == STW_NONE || !device->pool->is_usable || stw_is_shareable(device))
            continue;
        device->column = (uint32_t)STW_MAP_GET(&it->columns, device->pool->pool->driver, 0).number - 1;
        if (device->column != STW_NONE)
            it->builder->snapshot->allocatable[device->column][device->home] +=
                !stw_is_copy(&devices->inventory, device) || !stw_is_in_use(&devices->holdings, device, STW_NONE);
    }
}

static void delegate_extended_resources(stw_builder *builder, stw_want_maker *maker)
{
    const stw_snapshot *snapshot = builder->snapshot;

    for (uint32_t column = STW_FIRST_OTHER_RESOURCE; column < snapshot->first_device_column; column++) {
        stw_str resource = snapshot->resources.items[column];
        const stw_node_set *models = builder->devices->delegating[column] = stw_models_delegating(maker, resource);

        if (!models || models == builder->index.sets.all)
            continue;
        models = stw_intersect(&builder->index.sets, models, stw_models_serving(maker, resource));
        for (size_t word = models->first; word < models->end; word++)
            STW_EACH_BIT (model, stw_set_word(models, word), 64 * word)
                snapshot->allocatable[column][model] = PLENTY;
    }
}

void stw_add_device_columns(stw_builder *builder, stw_want_maker *maker)
{
    stw_snapshot *snapshot = builder->snapshot;
    columnist it = {.builder = builder};

    snapshot->first_device_column = (uint32_t)snapshot->resources.count;
    STW_EACH (class, snapshot->classes) {
        if (class->wants && !class->wants->fault) {
            class->asks = with_devices(&it, class, class->asks);
            class->holds = with_devices(&it, class, class->holds);
            class->counted_on = models_that_count(builder, class);
        }
    }
    widen_columns(builder);
    count_devices(&it);
    delegate_extended_resources(builder, maker);
}
