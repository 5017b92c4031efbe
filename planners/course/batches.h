/* Pods that need a node, gathered by class. */
#pragma once

#include "planners/scene/scene.h"
#include "planners/tuning.h"

typedef struct {
    const stw_class *class;
    const stw_node_set *zone; /* if not null, the packer keeps them to these nodes */
    const stw_pod_id *pods;   /* taken from the front */
    uint32_t count;
    const stw_pod_id *next_in_unit; /* by pod: the next to land with it, or STW_NONE; null if no pod has followers */
} stw_batch;

typedef STW_LIST(stw_batch) stw_batches;

/* One batch for each class, in the classes' order. Within a batch the pods keep theirs. */
stw_batches stw_gather(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods);

/* Drops the batches that are empty. */
void stw_compact(stw_batches *batches);

/* New batches, in the same order, of the pods that are on no node. */
stw_batches stw_without_nodes(stw_arena *arena, const stw_simulation *sim, const stw_batches *batches);

static inline stw_pod_id stw_take(stw_batch *batch)
{
    batch->count--;
    return *batch->pods++;
}

/* Whether no node holds two pods of the class. */
bool stw_must_be_apart(const stw_snapshot *snapshot, const stw_class *class);

/* The counter whose pods the class must share a node with, by its affinity; or STW_NONE. */
stw_counter_id stw_followed_by(const stw_snapshot *snapshot, const stw_class *class);

static inline bool stw_is_follower(const stw_snapshot *snapshot, const stw_class *class)
{
    return stw_followed_by(snapshot, class) != STW_NONE;
}

/* How many of a class's pods one node takes while some other has none, and the counter that says so. */
typedef struct {
    uint32_t pods;
    stw_counter_id counter; /* STW_NONE if only room limits them */
} stw_ration;

stw_ration stw_ration_of(const stw_snapshot *snapshot, const stw_class *class);

/* More than once only for the class of a unit. */
static inline uint32_t stw_times_counted(const stw_class *class, stw_counter_id id)
{
    uint32_t times = 0;

    STW_EACH (counter, class->counted_in)
        times += *counter == id;
    return times;
}

/* The filters that read a class's conflicts, spreads and affinity. */
#define STW_FILTERS_OF_COUNTERS                                                                  \
    (stw_bit(STW_NODE_PORTS) | stw_bit(STW_VOLUME_RESTRICTIONS) | stw_bit(STW_TOPOLOGY_SPREAD) | \
     stw_bit(STW_POD_AFFINITY))

/* The worth of a node's free cpu and memory, as far as pods of common shapes can use both. */
static inline double stw_free_worth(const stw_simulation *sim, stw_node_id node)
{
    return STW_MIN(stw_worth(STW_MAX(sim->free[STW_CPU][node], 0), 0, 0),
                   STW_GAP_MEMORY_FACTOR * stw_worth(0, STW_MAX(sim->free[STW_MEMORY][node], 0), 0));
}

/* What an offering costs for its size. */
static inline double stw_rate_of(const stw_scene *scene, stw_offering_id offering)
{
    return stw_offering_at(scene, offering)->weight /
           (stw_worth(STW_MAX(stw_fresh_room(scene, offering, STW_CPU), 0),
                      STW_MAX(stw_fresh_room(scene, offering, STW_MEMORY), 0), 0) +
            STW_LEAST_WEIGHT);
}

/* A rough size for a pod, as an hourly cost. Each resource but cpu and memory counts as one GPU. */
static inline double stw_bulk_of(const stw_demand *demand)
{
    return stw_worth(demand->cpu + STW_SLOT_MILLICORES, demand->memory, (int64_t)demand->others.count);
}
