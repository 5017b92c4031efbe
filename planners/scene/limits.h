/* Group sizes and cluster totals, as a plan adds and removes nodes. Upper limits hold at the peak, before any removal.
 */
#pragma once

#include "planners/scene/scene.h"

typedef enum {
    STW_NODE_TOTAL,
    STW_CORE_TOTAL,
    STW_MEMORY_TOTAL,
    STW_GPU_TOTAL
} stw_total_kind;

struct stw_limit {
    stw_total_kind kind;
    const char *gpu_type;
    stw_total least, most;
    stw_total start; /* of all nodes, and the upcoming ones that are not yet Nodes */
    int64_t *shares; /* by model */
};

/* Fills in the scene's limits. */
void stw_find_limits(stw_arena *arena, stw_scene *scene);

typedef struct {
    int64_t prepaid;        /* the new nodes that come in any case: upcoming, or for --enforce-node-group-min-size */
    int64_t opened;         /* the new nodes in use, of which the first are the prepaid ones */
    int64_t added, removed; /* an upcoming node is not added: the group's size has it already */
} stw_offering_usage;

/* The sums over its offerings. */
typedef struct {
    int64_t added, removed;
} stw_group_usage;

/* How far a plan has gone toward the limits. */
typedef struct {
    const stw_scene *scene;
    stw_offering_usage *offerings;
    stw_group_usage *groups;
    stw_total *peak, *gone; /* by limit */
    const bool *shunned;    /* by offering: a planner's own ban on buying it; may be null */
    stw_total *held;        /* by the NodePools, for each of their limits */
} stw_limit_usage;

stw_limit_usage stw_usage_start(stw_arena *arena, const stw_scene *scene);
stw_limit_usage stw_usage_copy(stw_arena *arena, const stw_limit_usage *usage);

/* Adds, as prepaid, the nodes that bring each group to its minSize, as far as the limits allow. Call it before any node
 * is opened. */
void stw_usage_enforce_min_sizes(stw_limit_usage *usage);

static inline bool stw_is_shunned(const stw_limit_usage *usage, stw_offering_id offering)
{
    return usage->shunned && usage->shunned[offering.index];
}

static inline stw_total *stw_held_in(const stw_limit_usage *usage, const stw_pool *pool)
{
    return &usage->held[pool->first_limit];
}

/* The limit of its NodePool that one more node of the offering would pass, or null. */
const stw_pool_total *stw_pool_limit_against(const stw_limit_usage *usage, stw_offering_id offering);

/* A limit that the group, if it is a NodePool and has grown, has passed; else null. */
const stw_pool_total *stw_passed_pool_limit(const stw_limit_usage *usage, stw_group_id group);

/* Why there cannot be one more new node of the offering, in Cluster Autoscaler's words, or null. */
const char *stw_why_not_open(const stw_limit_usage *usage, stw_offering_id offering);

/* Why a grouped node of the census cannot be removed as well, or STW_REMOVABLE. */
stw_node_reason stw_why_not_remove(const stw_limit_usage *usage, stw_node_id node);

/* Count a new node as in use, and a node of the census as removed. `change` is 1, or -1 to take that back. */
void stw_usage_open(stw_limit_usage *usage, stw_offering_id offering, int change);
void stw_usage_remove(stw_limit_usage *usage, stw_node_id node, int change);

static inline bool stw_is_next_prepaid(const stw_limit_usage *usage, stw_offering_id offering)
{
    return usage->offerings[offering.index].opened < usage->offerings[offering.index].prepaid;
}

/* By how many nodes the group grows. */
static inline int64_t stw_added_to(const stw_limit_usage *usage, stw_group_id group)
{
    return usage->groups[group].added;
}

/* The weight of the nodes added, less that of the nodes removed. */
double stw_net_weight(const stw_limit_usage *usage);

/* Whether any offering has a price. */
bool stw_has_prices(const stw_scene *scene);

/* The hourly cost of all groups, before the plan and after it. NAN without the prices. */
double stw_cost_before(const stw_scene *scene);
double stw_cost_after(const stw_limit_usage *usage);
