/* A snapshot as one thread changes it. Every change goes on the trail, and can be undone. Marks nest. */
#pragma once

#include "kernel/simulation/counts.h"

typedef struct stw_change stw_change;
typedef size_t stw_mark;

typedef struct {
    const stw_snapshot *snapshot;
    stw_arena *arena;

    /* By node: the census's, then those added. Columns are padded to whole words of 64 nodes. */
    size_t node_count, node_capacity;
    uint64_t *present;
    stw_model_id *models;
    int64_t **free; /* by resource; negative where a node is overcommitted */
    stw_pod_id *first_resident;
    uint64_t *cordoned; /* by stw_cordon; only for the census's nodes */

    /* By pod. The pods that a new node starts with have no ids, and are on no list. */
    stw_node_id *nodes; /* STW_NONE for a pod on no node */
    stw_pod_id *next_resident;

    stw_counts counts;
    stw_pvc_binding *bindings; /* by waiting claim */
    bool *volume_taken;        /* by rank */
    stw_map stored;            /* see stw_stored_in */
    stw_holdings holdings;     /* only if the snapshot has devices */
    STW_LIST(stw_change) trail;
} stw_simulation;

/* The cluster as the snapshot has it. Fails if a node's pods overflow a sum. */
stw_simulation *stw_simulation_create(stw_arena *arena, const stw_snapshot *snapshot);

/* A copy for another thread or strategy, with an empty trail. */
stw_simulation *stw_simulation_copy(stw_arena *arena, const stw_simulation *sim);

/* Returns a mark for the present state. */
static inline stw_mark stw_trail_mark(const stw_simulation *sim)
{
    return sim->trail.count;
}

/* Takes back every change since the mark, newest first. */
void stw_trail_undo(stw_simulation *sim, stw_mark mark);

/* Keeps every change for good. No earlier mark can be used again. */
static inline void stw_trail_commit(stw_simulation *sim)
{
    sim->trail.count = 0;
}

/* Puts a pod that is on no node on this one. The caller has checked that it fits. Binds no claim. */
void stw_bind(stw_simulation *sim, stw_pod_id pod, stw_node_id node);

/* Its resource claims keep their devices, as those of a victim do while it terminates. */
void stw_unbind(stw_simulation *sim, stw_pod_id pod);

/* Unbinds the pod, and frees its devices. */
void stw_vacate(stw_simulation *sim, stw_pod_id pod);

/* Starts a search for devices on a node, old or added. */
void stw_start_search_on(stw_device_search *search, const stw_simulation *sim, stw_node_id node);

/* Allocates the claims of a pod that fits the node. What its own claims still hold stays held for good. */
void stw_allocate_devices(stw_simulation *sim, stw_pod_id pod, stw_node_id node);

/* Frees the claims of a pod that is on no node: its own, and the shared ones that no other pod uses. A daemon's outlast
 * any drain, and so do an expendable pod's. */
void stw_free_devices(stw_simulation *sim, stw_pod_id pod);

/* Sets aside the room that the pod holds, or gives it back, and changes nothing else. */
void stw_hold_room(stw_simulation *sim, stw_pod_id pod, stw_node_id node);
void stw_release_room(stw_simulation *sim, stw_pod_id pod, stw_node_id node);

/* Binds a waiting claim to a volume or, for a null one, to one that is to be provisioned on this node. */
void stw_bind_pvc(stw_simulation *sim, const stw_pvc_record *claim, const stw_volume_record *volume, stw_node_id node);

/* Adds a node, with the pods that it starts with, from the template at this index. */
stw_node_id stw_add_node(stw_simulation *sim, size_t template);

/* Removes a node of the census, and vacates its pods. */
void stw_remove_node(stw_simulation *sim, stw_node_id node);

/* Gives a node of the census the taint of a cordon, as far as spreads go. The caller keeps pods off it. */
void stw_cordon(stw_simulation *sim, stw_node_id node);

/* The size of the volumes that have been provisioned from the pool that this node draws on. */
static inline int64_t stw_stored_in(const stw_simulation *sim, const stw_storage_pool *pool, stw_node_id node)
{
    return (int64_t)STW_MAP_GET(&sim->stored, pool, pool->is_per_node ? node : 0).number;
}

/* Runs with `pod` as each pod on a node: those that have landed, newest first, and then the others by name. */
#define STW_EACH_POD_ON(pod, sim, node) \
    for (stw_pod_id pod = (sim)->first_resident[node]; pod != STW_NONE; pod = (sim)->next_resident[pod])

static inline bool stw_is_present(const stw_simulation *sim, stw_node_id node)
{
    return stw_has_bit(sim->present, node);
}

/* Whether the node has enough free of each resource. */
static inline bool stw_has_room(const stw_simulation *sim, const stw_demand *demand, stw_node_id node)
{
    STW_EACH (need, demand->needs)
        if (need->amount > sim->free[need->resource][node])
            return false;
    return true;
}

/* Whether NodeResourcesFit finds too little of this on the node. */
static inline bool stw_lacks(const stw_simulation *sim, const stw_need *need, stw_node_id node)
{
    return need->amount > sim->free[need->resource][node] &&
           !stw_is_left_to_devices(sim->snapshot, need->resource, sim->models[node]);
}

/* The template of an added node, as an index. */
static inline size_t stw_template_of(const stw_simulation *sim, stw_node_id node)
{
    return sim->models[node] - sim->snapshot->node_count;
}

/* The node's domain in a topology, or STW_NONE. In a null topology each node is a domain. */
static inline uint32_t stw_domain_of(const stw_simulation *sim, const stw_topology *topology, stw_node_id node)
{
    const stw_snapshot *snapshot = sim->snapshot;

    if (!topology)
        return node;
    if (node < snapshot->node_count)
        return topology->domains[node];
    if (topology->is_hostname && !snapshot->templates.items[stw_template_of(sim, node)].is_named)
        return topology->domain_count + node;
    return topology->domains[sim->models[node]];
}

/* A counter's count in the node's domain. */
static inline int32_t stw_count_at(const stw_simulation *sim, stw_counter_id id, stw_node_id node)
{
    return stw_count_in_domain(&sim->counts, sim->snapshot, id,
                               stw_domain_of(sim, sim->snapshot->counters.items[id].topology, node));
}

/* Whether the conflict keeps a pod off the node. */
static inline bool stw_conflicts_at(const stw_simulation *sim, const stw_conflict *conflict, stw_node_id node)
{
    return stw_conflicts_in_domain(&sim->counts, sim->snapshot, conflict,
                                   stw_domain_of(sim, sim->snapshot->counters.items[conflict->counter].topology, node));
}
