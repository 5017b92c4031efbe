/* Every device, with the models that can use it. What is taken of a device or a counter is kept in cells: numbers in
 * one array, which is each simulation's own (holdings.h). */
#pragma once

#include "kernel/devices/pools.h"
#include "kernel/index/node_index.h"

typedef uint32_t stw_device_id;
typedef STW_LIST(stw_device_id) stw_device_ids;

/* A pool's cells. One for each of its counters follows. */
enum {
    STW_OVERDRAWN_CELL, /* how many of its counters are */
    STW_FIRST_COUNTER_CELL
};

/* A device's cells. Only a shareable one has more than the first, with one for each of its capacities. */
enum {
    STW_HOLDERS_CELL, /* the allocations that have it whole */
    STW_SHARES_CELL,
    STW_FIRST_CAPACITY_CELL
};

typedef struct {
    const stw_device_pool *pool;
    STW_LIST(stw_device_counter) counters; /* those of one set follow each other */
    stw_device_id first, end;
    uint32_t cell;
    stw_model_id home; /* the node that all of its slices name, or the template that it is copied for; or STW_NONE */
    bool is_usable;    /* it is complete and valid */
} stw_pool_record;

typedef struct {
    const stw_device *row;
    const stw_pool_record *pool;
    const stw_taint *taints;   /* its own, and those of DeviceTaintRules */
    const uint32_t *counters;  /* for each that it consumes: its index in the pool */
    const stw_node_set *reach; /* of a remote device, which has no nodeName; null for a local one */
    stw_model_id home;         /* of a local one; STW_NONE if that node is not in the state */
    stw_device_id original;    /* itself, unless it is a template's copy. The search goes by this */
    uint32_t cell;
    uint32_t column; /* its driver's, in the snapshot, if that counts it; else STW_NONE */
} stw_device_record;

typedef struct {
    stw_device_ids devices;                  /* the usable local ones, in the order of the search */
    STW_LIST(const stw_pool_record *) pools; /* those with a slice that names it */
    uint32_t first_cell, end_cell;           /* of a template */
} stw_device_site;

typedef struct {
    size_t node_count; /* the models from here on are templates */
    STW_LIST(stw_device_record) devices;
    stw_device_site *sites; /* by model */
    stw_device_ids remote;  /* the usable ones, in the order of the search */
    const stw_node_set *near_unusable_pools;
    uint32_t cell_count;
    stw_map pools, device_ids;
} stw_inventory;

/* `members` has, for each template of the index, the node whose pools it copies, or STW_NONE. */
stw_inventory stw_take_inventory(const stw_census *census, stw_node_index *index, const stw_node_id *members);

/* The device that an allocation names, or STW_NONE. */
stw_device_id stw_device_of_result(const stw_inventory *inventory, const stw_device_result *result);

/* Whether the counter at this index is the last of its set. */
static inline bool stw_ends_counter_set(const stw_pool_record *pool, size_t index)
{
    return index + 1 == pool->counters.count || pool->counters.items[index + 1].set != pool->counters.items[index].set;
}

static inline bool stw_is_shareable(const stw_device_record *device)
{
    return device->row->flags & STW_DEVICE_IS_SHAREABLE;
}

/* Whether it is a template's, so that each new node has one of its own. */
static inline bool stw_is_copy(const stw_inventory *inventory, const stw_device_record *device)
{
    return device->home != STW_NONE && device->home >= inventory->node_count;
}
