/* Node groups, declared, discovered or inferred: their members, sizes, repairs and offerings. */
#pragma once

#include "planners/documents/plan.h"
#include "planners/scene/nodes.h"
#include "planners/scene/offering.h"

typedef struct {
    stw_str name;
    const stw_node_group *declared; /* null unless it is a NodeGroup */
    const struct stw_pool *pool;    /* only of a NodePool; see pools.h */
    stw_str cloud_name;             /* only of a discovered one: what Cluster Autoscaler calls it */
    const stw_node *template_node;  /* by its declaration or its annotations; may be null */
    stw_node_ids members;           /* by name */
    stw_node_ids zones;             /* a node of each zone in which the cloud may start a new one */
    int64_t size;                   /* the target, after repairs */
    int64_t awaited, upcoming;      /* the first are members, and stand for as many of the second */
    int64_t min_size, max_size, priority;
    int64_t accelerators;  /* that a member has as devices, rather than as a resource */
    stw_offering_id usual; /* the offering of its upcoming nodes, and of those added for its minSize */
} stw_group;

typedef struct {
    STW_LIST(stw_group) list;
    STW_LIST(stw_offering) offerings;
    stw_group_id *of_node;             /* STW_NONE for a node in none */
    stw_offering_id *offering_of_node; /* STW_NO_OFFERING for such a node */
    stw_repairs repairs;
    stw_warnings warnings;
    stw_texts found; /* what was discovered, such as "sizes of 4 groups from cluster-autoscaler-status" */
} stw_groups;

/* The labels that name a node's pool, in order of preference, ending with null. */
extern const char *const stw_pool_labels[];

/* The same for the clouds whose pools have one instance type, and go by its name unless they share it. */
extern const char *const stw_other_pool_labels[];

/* OVHcloud's, but so plain a word that it is no sign of a cloud. */
#define STW_PLAIN_POOL_LABEL "nodepool"

/* Finds all but the offerings' templates and weights, which stw_make_templates adds. A NodePool's node is left in no
 * group. */
stw_groups stw_find_groups(stw_arena *arena, const stw_census *census, const stw_policy *policy);

/* Whether a member is starting and still empty, and so is as good as a node that is on its way. */
bool stw_is_awaited(const stw_census *census, const stw_policy *policy, stw_node_id member);

/* Gives the group, and each of its members, its one offering. */
void stw_offer_at(stw_arena *arena, stw_groups *groups, stw_group *group, double price);

/* What so many millicores, bytes and GPUs are worth an hour, where no price says. */
static inline double stw_worth(int64_t cpu, int64_t memory, int64_t gpus)
{
    /* Near the large clouds' list prices in dollars, so that groups with and without a price can be compared. */
    return 0.033 / 1000 * (double)cpu + 0.0045 / (1 << 30) * (double)memory + 0.7 * (double)gpus;
}

double stw_worth_of(const stw_node *node);

/* Weights that differ by less are equal. It also stands in for the weight of a group that is free. */
#define STW_LEAST_WEIGHT 1e-7
