#include "kernel/devices/inventory.h"

typedef struct {
    stw_arena *arena;
    const stw_census *census;
    stw_node_index *index;
    const void **rules; /* the DeviceTaintRules */
    stw_inventory all;
} stocktaking;

static const stw_device_access *access_of(const stw_resource_slice *slice, const stw_device *device)
{
    bool is_by_slice = slice->access.node || slice->access.selector || slice->access.all_nodes;

    return is_by_slice ? &slice->access : &device->access;
}

static const stw_node_set *models_with(stocktaking *it, const stw_device_access *access)
{
    if (access->node)
        return stw_nodes_named(it->index, &access->node, 1);
    return access->selector || access->all_nodes ? stw_nodes_matching(it->index, access->selector, true)
                                                 : it->index->sets.none;
}

static stw_node_id node_named(const stocktaking *it, stw_str name)
{
    return name ? stw_node_named(it->census, name) : STW_NONE;
}

static uint32_t take_cells(stocktaking *it, size_t count)
{
    it->all.cell_count += (uint32_t)count;
    return it->all.cell_count - (uint32_t)count;
}

static const stw_taint *taints_of(const stocktaking *it, const stw_device_pool *pool, const stw_device *device)
{
    STW_LIST(stw_taint) taints = {0};

    for (size_t number = 0; number < stw_state_count(it->census->state, STW_DEVICE_TAINT_RULES); number++) {
        const stw_device_taint_rule *rule = it->rules[number];

        if (rule->taints && (!rule->driver || rule->driver == pool->driver) &&
            (!rule->pool || rule->pool == pool->name) && (!rule->device || rule->device == device->name))
            STW_PUSH(it->arena, taints, *rule->taints);
    }
    if (!taints.count)
        return device->taints;
    STW_EACH_OF (taint, device->taints)
        STW_PUSH(it->arena, taints, *taint);
    return STW_INTERN_LIST(it->census->state->interner, taints.items, taints.count);
}

static uint32_t index_of_counter(const stw_pool_record *pool, stw_str set, stw_str name)
{
    STW_EACH (counter, pool->counters)
        if (counter->set == set && (!name || counter->name == name))
            return (uint32_t)(counter - pool->counters.items);
    return STW_NONE;
}

/* A pool that has one counter set twice is invalid. */
static void list_counters(stocktaking *it, stw_pool_record *pool)
{
    STW_EACH (slice, pool->pool->slices) {
        STW_EACH_OF (counter, (*slice)->counters)
            pool->is_usable &= index_of_counter(pool, counter->set, NULL) == STW_NONE;
        STW_EACH_OF (counter, (*slice)->counters)
            STW_PUSH(it->arena, pool->counters, *counter);
    }
    pool->cell = pool->counters.count ? take_cells(it, STW_FIRST_COUNTER_CELL + pool->counters.count) : STW_NONE;
}

/* So is one that lacks a counter that a device consumes. */
static const uint32_t *find_counters(stocktaking *it, stw_pool_record *pool, const stw_device *device)
{
    uint32_t *counters = device->consumes ? STW_NEW(it->arena, uint32_t, STW_LENGTH(device->consumes)) : NULL;

    STW_EACH_OF (consumed, device->consumes) {
        counters[consumed - device->consumes] = index_of_counter(pool, consumed->set, consumed->name);
        if (counters[consumed - device->consumes] == STW_NONE) {
            pool->is_usable = false;
            return NULL;
        }
    }
    return counters;
}

static uint32_t take_cells_for(stocktaking *it, const stw_device *device)
{
    return take_cells(it, device->flags & STW_DEVICE_IS_SHAREABLE
                              ? STW_FIRST_CAPACITY_CELL + STW_LENGTH(device->capacities)
                              : STW_HOLDERS_CELL + 1);
}

/* And one that has a name twice. */
static void add_device(stocktaking *it, stw_pool_record *pool, const stw_resource_slice *slice, const stw_device *row)
{
    const stw_device_access *access = access_of(slice, row);
    stw_device_id id = (stw_device_id)it->all.devices.count;
    stw_device_record device = {row,
                                pool,
                                taints_of(it, pool->pool, row),
                                find_counters(it, pool, row),
                                .reach = access->node ? NULL : models_with(it, access),
                                .home = node_named(it, access->node),
                                .original = id,
                                .cell = take_cells_for(it, row),
                                .column = STW_NONE};
    size_t *known = &STW_MAP_AT(it->arena, &it->all.device_ids, pool, row->name)->number;

    pool->is_usable &= !*known;
    *known = id + 1;
    STW_PUSH(it->arena, it->all.devices, device);
}

static void offer_devices(stocktaking *it, const stw_pool_record *pool)
{
    for (stw_device_id id = pool->first; id < pool->end; id++) {
        const stw_device_record *device = &it->all.devices.items[id];

        if (device->reach)
            STW_PUSH(it->arena, it->all.remote, id);
        else if (device->home != STW_NONE)
            STW_PUSH(it->arena, it->all.sites[device->home].devices, id);
    }
}

static void note_unusable(stocktaking *it, const stw_device_access *access)
{
    it->all.near_unusable_pools = stw_unite(&it->index->sets, it->all.near_unusable_pools, models_with(it, access));
}

static void add_to_sites(stocktaking *it, const stw_pool_record *pool)
{
    STW_EACH (slice, pool->pool->slices) {
        stw_node_id node = node_named(it, (*slice)->access.node);
        stw_device_site *site = node == STW_NONE ? NULL : &it->all.sites[node];

        if (site && (!site->pools.count || site->pools.items[site->pools.count - 1] != pool))
            STW_PUSH(it->arena, site->pools, pool);
        if (pool->is_usable)
            continue;
        note_unusable(it, &(*slice)->access);
        STW_EACH_OF (device, (*slice)->devices)
            note_unusable(it, &device->access);
    }
}

static void add_pool(stocktaking *it, const stw_device_pool *gathered)
{
    stw_pool_record *pool = STW_NEW(it->arena, stw_pool_record, 1);

    *pool = (stw_pool_record){gathered, .first = (stw_device_id)it->all.devices.count,
                              .home = node_named(it, gathered->node), .is_usable = gathered->is_complete};
    list_counters(it, pool);
    STW_EACH (slice, gathered->slices)
        STW_EACH_OF (device, (*slice)->devices)
            add_device(it, pool, *slice, device);
    pool->end = (stw_device_id)it->all.devices.count;
    STW_MAP_AT(it->arena, &it->all.pools, gathered->driver, gathered->name)->constant = pool;
    add_to_sites(it, pool);
    if (pool->is_usable)
        offer_devices(it, pool);
}

/* A taint that a rule has put on the member's pool does not pass to the copy, whose name is new. */
static void copy_pool(stocktaking *it, const stw_pool_record *original, stw_model_id template)
{
    stw_pool_record *pool = STW_COPY(it->arena, original, 1);
    stw_device_pool renamed = {.driver = original->pool->driver};

    pool->home = template;
    pool->cell = pool->counters.count ? take_cells(it, STW_FIRST_COUNTER_CELL + pool->counters.count) : STW_NONE;
    pool->first = (stw_device_id)it->all.devices.count;
    for (stw_device_id id = original->first; id < original->end; id++) {
        stw_device_record device = it->all.devices.items[id];

        device.pool = pool;
        device.taints = taints_of(it, &renamed, device.row);
        device.home = template;
        device.cell = take_cells_for(it, device.row);
        STW_PUSH(it->arena, it->all.devices, device);
    }
    pool->end = (stw_device_id)it->all.devices.count;
    STW_PUSH(it->arena, it->all.sites[template].pools, pool);
    offer_devices(it, pool);
}

static void copy_pools(stocktaking *it, stw_node_id member, stw_model_id template)
{
    it->all.sites[template].first_cell = it->all.cell_count;
    STW_EACH (pool, it->all.sites[member].pools)
        if ((*pool)->is_usable && (*pool)->home == member)
            copy_pool(it, *pool, template);
    it->all.sites[template].end_cell = it->all.cell_count;
}

stw_inventory stw_take_inventory(const stw_census *census, stw_node_index *index, const stw_node_id *members)
{
    stw_arena *arena = index->sets.arena;
    stocktaking it = {arena, census, index, stw_state_sorted(arena, census->state, STW_DEVICE_TAINT_RULES),
                      .all = {census->node_count, .sites = STW_NEW(arena, stw_device_site, index->model_count),
                              .near_unusable_pools = index->sets.none}};
    stw_device_pools pools = stw_gather_pools(arena, census->state);
    size_t count = 0;

    STW_EACH_ROW (stw_resource_slice, slice, census->state, STW_RESOURCE_SLICES)
        count += STW_LENGTH(slice->devices);
    STW_RESERVE(arena, it.all.devices, count + count / 8);
    stw_map_reserve(arena, &it.all.device_ids, count);
    STW_EACH (pool, pools)
        add_pool(&it, pool);
    for (size_t model = census->node_count; model < index->model_count; model++)
        if (members[model - census->node_count] != STW_NONE)
            copy_pools(&it, members[model - census->node_count], (stw_model_id)model);
    return it.all;
}

stw_device_id stw_device_of_result(const stw_inventory *inventory, const stw_device_result *result)
{
    const stw_pool_record *pool = STW_MAP_GET(&inventory->pools, result->driver, result->pool).constant;

    return pool ? (stw_device_id)STW_MAP_GET(&inventory->device_ids, pool, result->device).number - 1 : STW_NONE;
}
