/* What a trail is made of. Only for this folder. */
#pragma once

#include "kernel/simulation/simulation.h"

typedef enum {
    BOUND,
    UNBOUND,
    ROOM_HELD,
    ROOM_RELEASED,
    PVC_BOUND,
    NODE_ADDED,
    NODE_CORDONED,
    NODE_REMOVED,
    DEVICES_ALLOCATED,
    DEVICES_FREED,
    DEVICES_ABANDONED
} change_kind;

struct stw_change {
    change_kind kind;
    uint32_t subject;     /* a pod, a waiting claim, or a holder of devices */
    stw_node_id node;     /* for a claim, where it was provisioned before */
    uint32_t predecessor; /* of an unbound pod, in its node's list; or the allocation that a holder had */
};

static inline void record(stw_simulation *sim, stw_change change)
{
    STW_PUSH(sim->arena, sim->trail, change);
}

/* The parts of a simulation that are in allocations.c. Each is only for a snapshot that has devices. */
void stw_start_allocations(stw_simulation *sim);
void stw_count_claim_users(stw_simulation *sim, const stw_class *class, int change);
void stw_undo_allocation(stw_simulation *sim, stw_change change);
