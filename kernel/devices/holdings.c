#include "kernel/devices/holdings.h"

#include "kernel/devices/capacity.h"

stw_holdings stw_start_holdings(stw_arena *arena, const stw_inventory *inventory, size_t pods, size_t shared_claims)
{
    return (stw_holdings){
        inventory,
        .cells = {STW_NEW(arena, int64_t, inventory->cell_count), inventory->cell_count, inventory->cell_count},
        .current = {stw_new_ids(arena, pods + shared_claims), pods + shared_claims, pods + shared_claims},
        .users = {STW_NEW(arena, uint32_t, shared_claims), shared_claims, shared_claims},
    };
}

stw_holdings stw_copy_holdings(stw_arena *arena, stw_holdings holdings)
{
    STW_COPY_LIST(arena, holdings.cells);
    STW_COPY_LIST(arena, holdings.shifts);
    STW_COPY_LIST(arena, holdings.picks);
    STW_COPY_LIST(arena, holdings.allocations);
    STW_COPY_LIST(arena, holdings.current);
    STW_COPY_LIST(arena, holdings.users);
    return holdings;
}

void stw_add_site(stw_arena *arena, stw_holdings *holdings, stw_model_id template)
{
    const stw_device_site *site = &holdings->inventory->sites[template];

    STW_PUSH(arena, holdings->shifts, (uint32_t)holdings->cells.count - site->first_cell);
    for (uint32_t cell = site->first_cell; cell < site->end_cell; cell++) {
        int64_t taken = holdings->cells.items[cell];

        STW_PUSH(arena, holdings->cells, taken);
    }
}

void stw_drop_site(stw_holdings *holdings, stw_model_id template)
{
    const stw_device_site *site = &holdings->inventory->sites[template];

    holdings->shifts.count--;
    holdings->cells.count -= site->end_cell - site->first_cell;
}

stw_allocation *stw_add_allocation(stw_arena *arena, stw_holdings *holdings, stw_holder holder, size_t first_pick,
                                   stw_node_id node)
{
    holdings->current.items[holder] = (uint32_t)holdings->allocations.count;
    STW_PUSH(arena, holdings->allocations,
             (stw_allocation){(uint32_t)first_pick, (uint32_t)(holdings->picks.count - first_pick), node, NULL});
    return &holdings->allocations.items[holdings->allocations.count - 1];
}

bool stw_allocation_reaches(const stw_holdings *holdings, const stw_allocation *allocation, stw_node_id node,
                            stw_model_id model)
{
    if (allocation->reach)
        return stw_set_has(allocation->reach, model);
    STW_EACH_PICK (pick, holdings, allocation) {
        const stw_device_record *device = &holdings->inventory->devices.items[pick->device];
        bool is_tied = !device->reach || device->row->flags & STW_DEVICE_BINDS_TO_NODE;

        if (is_tied ? node != allocation->node : !stw_set_has(device->reach, model))
            return false;
    }
    return true;
}

int64_t stw_consumed_by(const stw_pick *pick, const stw_device_capacity *capacity)
{
    return pick->hold == STW_HOLDS_RECORDED_SHARE ? STW_MAX(stw_measure_of(pick->measures, capacity->name), 0)
                                                  : stw_share_of(capacity, pick->measures);
}

static void add_to_cell(int64_t *cell, int64_t quantity, const stw_device_record *device)
{
    if (__builtin_add_overflow(*cell, quantity, cell))
        stw_fail("pool %s/%s: the sum of what its devices' claims consume overflows", device->pool->pool->driver,
                 device->pool->pool->name);
}

static void consume_counters(stw_holdings *holdings, const stw_device_record *device, uint32_t shift, int change)
{
    int64_t *cells = &holdings->cells.items[device->pool->cell + shift];

    for (size_t index = 0; index < STW_LENGTH(device->row->consumes); index++) {
        int64_t *taken = &cells[STW_FIRST_COUNTER_CELL + device->counters[index]];
        int64_t whole = device->pool->counters.items[device->counters[index]].quantity;

        cells[STW_OVERDRAWN_CELL] -= *taken > whole;
        add_to_cell(taken, change * device->row->consumes[index].quantity, device);
        cells[STW_OVERDRAWN_CELL] += *taken > whole;
    }
}

bool stw_change_hold(stw_holdings *holdings, const stw_pick *pick, stw_node_id node, int change)
{
    const stw_device_record *device = &holdings->inventory->devices.items[pick->device];
    uint32_t shift = stw_shift_of(holdings, device, node);
    int64_t *cells = &holdings->cells.items[device->cell + shift];
    bool was_in_use = stw_is_in_use(holdings, device, node), was_whole = cells[STW_HOLDERS_CELL] > 0;

    if (pick->hold == STW_HOLDS_NOTHING)
        return false;
    cells[pick->hold == STW_HOLDS_WHOLE ? STW_HOLDERS_CELL : STW_SHARES_CELL] += change;
    STW_EACH_OF (capacity, pick->hold == STW_HOLDS_WHOLE ? NULL : device->row->capacities)
        add_to_cell(&cells[STW_FIRST_CAPACITY_CELL + (capacity - device->row->capacities)],
                    change * stw_consumed_by(pick, capacity), device);
    if (device->counters && was_in_use != stw_is_in_use(holdings, device, node))
        consume_counters(holdings, device, shift, change);
    return was_whole != (cells[STW_HOLDERS_CELL] > 0);
}
