/* Which claims hold which devices. A simulation has its own, and puts each change on its trail. */
#pragma once

#include "kernel/devices/inventory.h"

typedef enum {
    STW_HOLDS_WHOLE,
    STW_HOLDS_ASKED_SHARE,    /* `measures` are what the request asks, which the device rounds up */
    STW_HOLDS_RECORDED_SHARE, /* they are what the claim's status says it consumes */
    STW_HOLDS_NOTHING         /* admin access */
} stw_hold;

/* One device of an allocation. */
typedef struct {
    stw_device_id device;
    stw_hold hold;
    const stw_measure *measures;
} stw_pick;

typedef struct {
    uint32_t first_pick, pick_count;
    stw_node_id node;          /* that it was made for; STW_NONE for one of the input */
    const stw_node_set *reach; /* only of a shared claim of the input: the models that may use it */
} stw_allocation;

/* A holder is a pod, for all of its own claims, or a shared claim. The pods come first. */
typedef uint32_t stw_holder;

typedef struct {
    const stw_inventory *inventory;
    STW_LIST(int64_t) cells;
    STW_LIST(uint32_t) shifts; /* by added node: from its template's cells to its own */
    STW_LIST(stw_pick) picks;
    STW_LIST(stw_allocation) allocations;
    STW_LIST(uint32_t) current; /* by holder: an index of those, or STW_NONE */
    STW_LIST(uint32_t) users;   /* by shared claim: its pods that are on nodes */
} stw_holdings;

/* Nothing is held. */
stw_holdings stw_start_holdings(stw_arena *arena, const stw_inventory *inventory, size_t pods, size_t shared_claims);
stw_holdings stw_copy_holdings(stw_arena *arena, stw_holdings holdings);

/* Gives a new node the devices of its template, as its daemons leave them; and takes the last such node away. */
void stw_add_site(stw_arena *arena, stw_holdings *holdings, stw_model_id template);
void stw_drop_site(stw_holdings *holdings, stw_model_id template);

/* With a change of 1 the pick takes its device, and with -1 it gives it back. `node` is the one that it was picked for:
 * STW_NONE for a template's own. Returns whether the device thereby becomes held whole, or ceases to be. */
bool stw_change_hold(stw_holdings *holdings, const stw_pick *pick, stw_node_id node, int change);

/* Makes the last picks, from `first_pick` on, the holder's allocation. It changes no hold. */
stw_allocation *stw_add_allocation(stw_arena *arena, stw_holdings *holdings, stw_holder holder, size_t first_pick,
                                   stw_node_id node);

/* Whether a pod on this node can use a shared claim's devices. */
bool stw_allocation_reaches(const stw_holdings *holdings, const stw_allocation *allocation, stw_node_id node,
                            stw_model_id model);

/* What the pick takes of one capacity of its device. */
int64_t stw_consumed_by(const stw_pick *pick, const stw_device_capacity *capacity);

/* What to add to the cell numbers of a device and its pool, as this node has it. */
static inline uint32_t stw_shift_of(const stw_holdings *holdings, const stw_device_record *device, stw_node_id node)
{
    return node != STW_NONE && stw_is_copy(holdings->inventory, device)
               ? holdings->shifts.items[node - holdings->inventory->node_count]
               : 0;
}

static inline const int64_t *stw_cells_of(const stw_holdings *holdings, const stw_device_record *device,
                                          stw_node_id node)
{
    return &holdings->cells.items[device->cell + stw_shift_of(holdings, device, node)];
}

/* Whether any of it is held, so that it consumes its counters. */
static inline bool stw_is_in_use(const stw_holdings *holdings, const stw_device_record *device, stw_node_id node)
{
    const int64_t *cells = stw_cells_of(holdings, device, node);

    return cells[STW_HOLDERS_CELL] || (stw_is_shareable(device) && cells[STW_SHARES_CELL]);
}

static inline stw_holder stw_holder_of_claim(const stw_holdings *holdings, uint32_t shared_claim)
{
    return (stw_holder)(holdings->current.count - holdings->users.count + shared_claim);
}

/* Null while it has none. */
static inline const stw_allocation *stw_allocation_of(const stw_holdings *holdings, stw_holder holder)
{
    uint32_t index = holdings->current.items[holder];

    return index == STW_NONE ? NULL : &holdings->allocations.items[index];
}

/* Runs with `pick` as each of an allocation's. */
#define STW_EACH_PICK(pick, holdings, allocation)                                                                     \
    for (const stw_pick *pick = (allocation)->pick_count ? &(holdings)->picks.items[(allocation)->first_pick] : NULL; \
         pick && pick < &(holdings)->picks.items[(allocation)->first_pick + (allocation)->pick_count]; pick++)
