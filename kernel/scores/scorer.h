/* The shape of a score plugin. Each has a file here, and a row in table.c. */
#pragma once

#include "kernel/scores/cohorts.h"
#include "kernel/scores/scores.h"
#include "kernel/snapshot/builder.h"
#include "kernel/state/matching.h"

/* What each of these nodes adds to a raw score. */
typedef struct {
    const stw_node_set *nodes;
    double amount;
} stw_node_credit;

typedef STW_LIST(stw_node_credit) stw_node_credits;

/* What each pod in a node's domain adds. */
typedef struct {
    stw_counter_id pods;
    int32_t weight;
    const stw_node_set *labelled; /* the models that have its key */
} stw_pod_credit;

typedef struct {
    stw_counter_id pods;
    int32_t max_skew;
    const stw_topology *topology;
    const stw_node_set *labelled; /* the models that have its key */
} stw_soft_spread;

/* A resource that counts in a score, and the pod's request of it. */
typedef struct {
    stw_str name;
    uint32_t column; /* STW_NONE if no pod holds any */
    int32_t weight;
    int64_t request;
} stw_scored_resource;

typedef STW_LIST(stw_scored_resource) stw_scored_resources;

/* What the score plugins have prepared for a class. */
struct stw_preferences {
    unsigned varying; /* a bit for each plugin whose score may differ between cohorts */
    uint32_t request; /* from 1 up; classes with one number may share a sheet */
    stw_node_credits taints, preferred_nodes, images;
    STW_LIST(stw_pod_credit) neighbours;
    STW_LIST(stw_soft_spread) spreads;
    bool needs_every_key; /* a node that lacks the key of one spread takes part in none */
    stw_scored_resources fit, balance;
};

typedef struct {
    /* This one, which may be null, sees every class before `prepare` sees any. What it keeps is in a memo. */
    void (*note)(stw_builder *builder, stw_class *class);

    /* For a placeable class whose profile has the plugin. Returns false if every node will score `usual`. */
    bool (*prepare)(stw_builder *builder, const stw_class *class, stw_preferences *preferences);

    /* A plugin has one of these two. The first gives each cohort a score from 0 to 100, where all start with 0 and a
     * raw score of 0. The second is for the plugins of resources, which judge each place alone. It defines their
     * scores, for which a sheet's rating stands in where it can. */
    void (*score)(stw_board *board, const stw_class *class);
    int32_t (*score_place)(const stw_board *board, const stw_class *class, size_t place);
    int32_t usual;
} stw_scorer;

extern const stw_scorer stw_taint_scorer, stw_node_affinity_scorer, stw_spread_scorer, stw_pod_affinity_scorer,
    stw_fit_scorer, stw_balance_scorer, stw_image_scorer;
extern const stw_scorer *const stw_scorers[STW_SCORER_COUNT];

static inline const stw_node_set *stw_nodes_labelled(stw_builder *builder, stw_str key)
{
    return stw_nodes_meeting(&builder->index, &(stw_requirement){key, NULL, STW_EXISTS});
}

/* Those that NodeResourcesFit scores. */
static inline const stw_amount *stw_scored_requests(const stw_shape *shape)
{
    return shape->containers == STW_UNRECORDED ? shape->requests : shape->scored_requests;
}

/* Those of a profile's resources that count for a pod with these requests. */
stw_scored_resources stw_resources_scored(stw_builder *builder, const stw_weighted_resource *listed,
                                          const stw_amount *requests);

/* What a node has of a resource, and what its pods hold. */
static inline int64_t stw_allocatable_of(const stw_simulation *sim, const stw_scored_resource *resource,
                                         stw_node_id node)
{
    stw_model_id model = sim->models[node];

    return resource->column == STW_NONE ? stw_amount_of(sim->snapshot->models[model]->allocatable, resource->name)
                                        : sim->snapshot->allocatable[resource->column][model];
}

static inline __int128 stw_held_on(const stw_simulation *sim, const stw_scored_resource *resource, stw_node_id node)
{
    if (resource->column == STW_NONE)
        return 0;
    return (__int128)stw_allocatable_of(sim, resource, node) - sim->free[resource->column][node];
}
