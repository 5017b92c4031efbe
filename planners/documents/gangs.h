/* What a plan says of gangs, and of the pods that wait in Kueue's queues. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/state/gangs.h"

/* What stops a gang. */
#define STW_GANG_STOPS(X)                        \
    X(STW_NOT_STOPPED, NULL)                     \
    X(STW_GROUP_MAX_SIZE, "MaxSize")             \
    X(STW_RESOURCE_LIMIT, "ResourceLimit")       \
    X(STW_NODE_POOL_LIMIT, "NodePoolLimit")      \
    X(STW_NO_GROUP_FITS, "NoGroupFits")          \
    X(STW_SCHEDULER_CHOICES, "SchedulerChoices") \
    X(STW_TOO_FEW_PODS, "TooFewPods")            \
    X(STW_SHARED_TOPOLOGY, "SharedTopology")

#define STW_GANG_STOP_CONSTANT(constant, name) constant,
typedef enum {
    STW_GANG_STOPS(STW_GANG_STOP_CONSTANT)
} stw_gang_stop;

/* Null for STW_NOT_STOPPED. */
const char *stw_gang_stop_name(stw_gang_stop stop);
const char *stw_gang_source_name(stw_gang_source source);

/* A gang with members that need a node. */
typedef struct {
    stw_str name;
    stw_gang_source source;
    int64_t minimum, running, placed;
    int64_t shortfall; /* the pods that it would still lack with all the room that it could have */
    stw_gang_stop stop;
    const char *message; /* null unless it is stopped */
} stw_gang_outcome;

typedef struct {
    stw_str resource;
    int64_t amount;
    const char *quantity; /* the same, as Kubernetes writes it */
} stw_waiting_request;

/* The pods that Kueue holds behind a gate in one queue. */
typedef struct {
    stw_str queue; /* namespace/name */
    size_t pods, resource_claims;
    STW_LIST(stw_waiting_request) requests; /* by resource */
} stw_waiting_queue;

typedef STW_LIST(stw_waiting_queue) stw_waiting_queues;
