#include "kernel/devices/pools.h"

static int by_pool_and_newest_first(const void *one, const void *other)
{
    const stw_resource_slice *first = *(const stw_resource_slice *const *)one,
                             *second = *(const stw_resource_slice *const *)other;

    if (first->driver != second->driver)
        return stw_compare_text(first->driver, second->driver);
    if (first->pool != second->pool)
        return stw_compare_text(first->pool, second->pool);
    return first->generation != second->generation ? STW_ORDER(second->generation, first->generation)
                                                   : stw_by_name(first, second);
}

static bool is_of_pool(const stw_resource_slice *slice, const stw_resource_slice *other)
{
    return slice->driver == other->driver && slice->pool == other->pool;
}

static bool drives_accelerators(stw_str driver)
{
    static const char *const prefixes[] = {"gpu.", "tpu.", "npu.", "gaudi.", "neuron."};

    for (size_t index = 0; index < STW_COUNT_OF(prefixes); index++)
        if (stw_starts_with(driver, prefixes[index]))
            return true;
    return false;
}

/* The pool of the first of these slices. */
static stw_device_pool pool_at(const stw_resource_slice **slices, size_t count)
{
    const stw_resource_slice *first = *slices;
    stw_device_pool pool = {first->driver, first->pool, .slices.items = slices, .node = first->access.node};

    for (size_t index = 0; index < count; index++) {
        if (!is_of_pool(slices[index], first) || slices[index]->generation != first->generation)
            break;
        pool.node = slices[index]->access.node == pool.node ? pool.node : NULL;
        pool.slices.count++;
    }
    pool.is_complete = (int64_t)pool.slices.count == first->slice_count;
    pool.has_accelerators = drives_accelerators(pool.driver);
    return pool;
}

static bool has_binding_conditions(const stw_device_pool *pool)
{
    STW_EACH (slice, pool->slices)
        STW_EACH_OF (device, (*slice)->devices)
            if (device->flags & STW_DEVICE_HAS_BINDING_CONDITIONS)
                return true;
    return false;
}

stw_device_pools stw_gather_pools(stw_arena *arena, const stw_state *state)
{
    STW_LIST(const stw_resource_slice *) slices = {0};
    stw_device_pools pools = {0}, slow = {0};

    STW_EACH_ROW (stw_resource_slice, slice, state, STW_RESOURCE_SLICES)
        STW_PUSH(arena, slices, slice);
    STW_SORT(slices, by_pool_and_newest_first);
    for (size_t index = 0; index < slices.count; index++) {
        if (index && is_of_pool(slices.items[index], slices.items[index - 1]))
            continue;

        stw_device_pool pool = pool_at(&slices.items[index], slices.count - index);
        stw_device_pools *list = has_binding_conditions(&pool) ? &slow : &pools;

        STW_PUSH(arena, *list, pool);
    }
    STW_EACH (pool, slow)
        STW_PUSH(arena, pools, *pool);
    return pools;
}
