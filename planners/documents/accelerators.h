/* What a plan says of a cluster's GPUs, as they are before it. */
#pragma once

#include "planners/documents/diagnosis.h"

/* Why no pending pod can use a node's free GPUs, from the pod that comes nearest to the one that is furthest off. */
#define STW_IDLE_REASONS(X)                     \
    X(STW_OTHER_CONSTRAINT, "OtherConstraint")  \
    X(STW_NO_CPU_OR_MEMORY, "NoCpuOrMemory")    \
    X(STW_WHOLE_NODE_NEEDED, "WholeNodeNeeded") \
    X(STW_NO_PENDING_POD, "NoPendingPod")

#define STW_IDLE_REASON_CONSTANT(constant, name) constant,
typedef enum {
    STW_IDLE_REASONS(STW_IDLE_REASON_CONSTANT) STW_IDLE_REASON_COUNT
} stw_idle_reason;

const char *stw_idle_reason_name(stw_idle_reason reason);

typedef struct {
    stw_idle_reason reason;
    size_t gpus;
    stw_names nodes;
} stw_idle_gpus;

typedef struct {
    stw_str pod, to;
} stw_move;

/* A node whose GPUs would all be free after these moves, and those of the nodes before it. */
typedef struct {
    stw_str node;
    size_t gpus;
    STW_LIST(stw_move) moves;
} stw_freeable_node;

typedef struct {
    size_t total, free;
    size_t free_nodes;                /* on which all are free */
    STW_LIST(stw_idle_gpus) unusable; /* by reason */
    STW_LIST(stw_freeable_node) freeable;
} stw_accelerators;
