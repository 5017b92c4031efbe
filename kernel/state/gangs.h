/* Gangs: pods of which a minimum must run, or none does. The conventions are those of objects.h. */
#pragma once

#include "kernel/state/devices.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* Who defines a gang. Each has a kind of its own in the state. */
typedef enum {
    STW_VOLCANO_GANG,
    STW_COSCHEDULING_GANG, /* of scheduler-plugins */
    STW_KUBERNETES_GANG,
    STW_PROVISIONING_GANG, /* a ProvisioningRequest */
    STW_GANG_SOURCE_COUNT
} stw_gang_source;

/* The gang that a pod names. It is interned. */
typedef struct {
    stw_str key;    /* namespace/name of the PodGroup or ProvisioningRequest */
    int64_t source; /* stw_gang_source */
} stw_gang_name;

enum {
    STW_GANG_HAS_ROLES = 1 << 0,   /* minimums for its tasks or subgroups, so not any of its pods will do */
    STW_GANG_HAS_TOPOLOGY = 1 << 1 /* its pods must share a domain, or it has a parent that may say so */
};

typedef struct {
    stw_str key;
    const stw_amount *min_resources;
    int32_t minimum; /* 0 where its pods are scheduled one by one */
    uint32_t flags;
} stw_pod_group;

typedef struct {
    stw_str pod_template; /* namespace/name */
    int64_t count;
} stw_pod_set;

enum {
    STW_REQUEST_IS_ATOMIC = 1 << 0, /* by its provisioningClassName */
    STW_REQUEST_PROVISIONED = 1 << 1,
    STW_REQUEST_IS_OVER = 1 << 2 /* Failed, BookingExpired or CapacityRevoked is True, or it is being deleted */
};

typedef struct {
    stw_str key;
    stw_str namespace_name;
    const stw_pod_set *pod_sets; /* as listed */
    stw_time created;
    uint64_t flags;
} stw_provisioning_request;

#pragma GCC diagnostic pop
