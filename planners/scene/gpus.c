#include "planners/scene/gpus.h"

#include "planners/scene/nodes.h"

stw_gpu_counter stw_start_counting_gpus(stw_arena *arena, const stw_snapshot *snapshot)
{
    stw_gpu_counter counter = {.gpus = STW_NEW(arena, const stw_amount *, snapshot->node_count),
                               STW_NEW(arena, bool, snapshot->resources.count)};

    for (stw_node_id node = 0; node < snapshot->node_count; node++) {
        const stw_node *row = snapshot->models[node];
        bool is_as_before = node && row->allocatable == snapshot->models[node - 1]->allocatable;
        const stw_amount *gpus = counter.gpus[node] = is_as_before ? counter.gpus[node - 1] : stw_gpus_of(row);

        if (gpus && !is_as_before && stw_column_of(snapshot, gpus->resource) != STW_NONE)
            counter.is_gpu[stw_column_of(snapshot, gpus->resource)] = true;
        if (gpus || row->flags & STW_NODE_HAS_ACCELERATORS)
            STW_PUSH(arena, counter.nodes, node);
    }
    return counter;
}

static void count_pool(const stw_holdings *holdings, const stw_pool_record *pool, stw_gpu_count *count)
{
    bool is_free = true;

    for (stw_device_id id = pool->first; id < pool->end; id++) {
        const stw_device_record *device = &holdings->inventory->devices.items[id];

        count->total += !device->row->consumes;
        count->free += !device->row->consumes && pool->is_usable && !stw_is_in_use(holdings, device, pool->home);
    }
    for (size_t index = 0; index < pool->counters.count; index++) {
        is_free &= !holdings->cells.items[pool->cell + STW_FIRST_COUNTER_CELL + index];
        if (stw_ends_counter_set(pool, index)) {
            count->total++;
            count->free += is_free && pool->is_usable;
            is_free = true;
        }
    }
}

stw_gpu_count stw_count_gpus(const stw_gpu_counter *counter, const stw_simulation *sim, stw_node_id node)
{
    const stw_amount *gpus = counter->gpus[node];
    stw_gpu_count count = {0};

    if (gpus) {
        uint32_t column = stw_column_of(sim->snapshot, gpus->resource);

        return (stw_gpu_count){(size_t)gpus->amount,
                               (size_t)(column == STW_NONE ? gpus->amount : STW_MAX(sim->free[column][node], 0))};
    }
    STW_EACH (pool, sim->holdings.inventory->sites[node].pools)
        if ((*pool)->home == node && (*pool)->pool->is_complete && (*pool)->pool->has_accelerators)
            count_pool(&sim->holdings, *pool, &count);
    return count;
}

bool stw_asks_for_gpus(const stw_gpu_counter *counter, const stw_class *class)
{
    STW_EACH (need, class->holds->others)
        if (counter->is_gpu[need->resource])
            return true;
    if (class->wants)
        STW_EACH (want, class->wants->list)
            STW_EACH (request, want->claim->requests)
                if (request->selection && request->selection->has_accelerators && !request->row->has_admin_access)
                    return true;
    return false;
}
