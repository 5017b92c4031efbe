/* What the policy makes of a node by itself. */
#pragma once

#include "kernel/state/state.h"
#include "planners/policy.h"

#define STW_TO_BE_DELETED "ToBeDeletedByClusterAutoscaler"

/* Flags that only a census's own copy of a node has: see equipment.h. */
enum {
    STW_NODE_HAS_ACCELERATORS = 1 << 29,
    STW_NODE_LACKS_DEVICES = 1 << 30
};

bool stw_is_listed(const stw_texts *texts, const char *text);

/* A pod of lower priority is expendable, and holds no room on a node. kubectl knows of no such pods. */
static inline int64_t stw_priority_cutoff(const stw_policy *policy)
{
    return policy->rules == STW_KUBECTL_RULES ? INT64_MIN : policy->expendable_pods_priority_cutoff;
}

bool stw_is_startup_taint(const stw_policy *policy, stw_str key);

/* Whether the taint tells of one node's state, and so is not what its group gives a new one. */
bool stw_is_status_taint(const stw_policy *policy, stw_str key);

bool stw_is_ready(const stw_policy *policy, const stw_node *node);
bool stw_is_starting(const stw_policy *policy, const stw_node *node);

/* Fit to be copied for a new node. */
bool stw_is_healthy(const stw_policy *policy, const stw_node *node);

/* An autoscaler is draining it, and will then delete it. */
bool stw_is_being_deleted(const stw_policy *policy, const stw_node *node);

/* Its kubelet is gone, and nothing else will end its pods. */
bool stw_is_unreachable(const stw_node *node);

/* It stands for a service that runs pods, and for no machine that a group could add or remove. */
bool stw_is_virtual(const stw_node *node);

/* The labels that give the type of a node's GPUs, ending with null. */
extern const char *const stw_gpu_type_labels[];

/* The allocatable amount of a GPU node's GPU resource; null for any other node. */
const stw_amount *stw_gpus_of(const stw_node *node);

/* The amount of a resource that is not interned, or 0. */
int64_t stw_amount_named(const stw_amount *amounts, const char *resource);

/* A list of label keys, in order of preference. */
typedef STW_LIST(stw_str) stw_keys;

/* `keys` ends with null. */
stw_keys stw_intern_keys(stw_arena *arena, stw_interner *interner, const char *const *keys);

/* The value of the first of these labels that the node has and is not empty, or null. */
stw_str stw_first_label(const stw_node *node, const stw_keys *keys);
