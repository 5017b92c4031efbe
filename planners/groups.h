/* Node groups, declared or inferred: their members, sizes, repairs and prices. */
#pragma once

#include "kernel/census.h"
#include "planners/documents/plan.h"
#include "planners/nodes.h"

typedef uint32_t stw_group_id; /* its rank by name */

typedef struct {
    stw_str name;
    const stw_node_group *declared; /* null for an inferred one */
    stw_node_ids members;           /* by name */
    int64_t size;                   /* the target, after repairs */
    int64_t starting, upcoming;
    int64_t min_size, max_size, priority;
    double price;  /* NAN when unknown */
    double weight; /* its price, or else what its resources are worth */
    bool has_template;
} stw_group;

typedef struct {
    STW_LIST(stw_group) list;
    stw_group_id *of_node; /* STW_NONE for a node in none */
    STW_LIST(stw_repair) repairs;
    stw_warnings warnings;
} stw_groups;

/* The labels that name a node's pool, in order of preference, ending with null. */
extern const char *const stw_pool_labels[];

/* Finds all but `weight` and `has_template`, which follow from the templates. */
stw_groups stw_find_groups(stw_arena *arena, const stw_census *census, const stw_policy *policy);

/* Fills in the list and `of_node` from the nodes' labels, and prices the groups by the policy. */
void stw_infer_groups(stw_arena *arena, const stw_census *census, const stw_policy *policy, stw_groups *groups);

/* What a node like this is worth an hour, for a group that has no price. */
double stw_worth_of(const stw_node *node);
