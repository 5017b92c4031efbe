/* Dynamic resource allocation: devices, and the claims on them. The conventions are those of objects.h. A quantity here
 * is in thousandths, from 0 to STW_GREATEST_AMOUNT. */
#pragma once

#include "kernel/state/values.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

#define STW_NO_QUANTITY (-1)

typedef enum {
    STW_INT_ATTRIBUTE,
    STW_BOOL_ATTRIBUTE,
    STW_STRING_ATTRIBUTE,
    STW_VERSION_ATTRIBUTE,
    STW_OTHER_ATTRIBUTE /* such as a list. Its value is not known */
} stw_attribute_type;

/* A list is sorted by domain and name, and has each once. */
typedef struct {
    stw_str domain, name; /* the domain is the driver's unless the device gives one */
    stw_str text;         /* of a string or a version; else null */
    int64_t number;       /* of an int or a bool; else 0 */
    int64_t type;         /* stw_attribute_type */
} stw_attribute;

/* So much of a capacity, by its name as it is written. A list is sorted by name, and has each once. */
typedef struct {
    stw_str name;
    int64_t quantity;
} stw_measure;

typedef struct {
    int64_t quantity;
} stw_valid_value;

/* A list is sorted by name, and has each once. Each part of the request policy may be STW_NO_QUANTITY or null. */
typedef struct {
    stw_str name; /* as it is written */
    int64_t quantity;
    int64_t default_request;
    const stw_valid_value *valid_values; /* rising */
    int64_t min, max, step;              /* of validRange, which has a min. A step is not 0 */
} stw_device_capacity;

/* One counter of a pool's counter set: all of it, or what a device consumes. A list is sorted by set and name. */
typedef struct {
    stw_str set, name;
    int64_t quantity;
} stw_device_counter;

/* Which nodes can use a device: at most one of the three. With none, no node can. */
typedef struct {
    stw_str node;
    const stw_node_term *selector;
    uint64_t all_nodes;
} stw_device_access;

enum {
    STW_DEVICE_IS_SHAREABLE = 1 << 0, /* allowMultipleAllocations */
    STW_DEVICE_BINDS_TO_NODE = 1 << 1,
    STW_DEVICE_HAS_BINDING_CONDITIONS = 1 << 2
};

typedef struct {
    stw_str name;
    const stw_attribute *attributes;
    const stw_device_capacity *capacities;
    const stw_device_counter *consumes;
    const stw_taint *taints;  /* only those with NoSchedule or NoExecute */
    stw_device_access access; /* only under perDeviceNodeSelection */
    uint64_t flags;
} stw_device;

typedef struct {
    stw_str key;
    stw_str driver, pool; /* never null */
    int64_t generation, slice_count;
    stw_device_access access;  /* all zeros under perDeviceNodeSelection */
    const stw_device *devices; /* as listed */
    const stw_device_counter *counters;
} stw_resource_slice;

typedef struct {
    stw_str key;
    const stw_str *selectors;  /* CEL, as listed; "" for a sort of selector that we do not know */
    stw_str extended_resource; /* or null */
    stw_time created;
} stw_device_class;

/* A DeviceTaintRule whose effect is NoSchedule or NoExecute. A part that is null takes any. */
typedef struct {
    stw_str key;
    stw_str driver, pool, device;
    const stw_taint *taints; /* its one taint; null if it has another effect, or selects no device */
    uint64_t selects_fewer;  /* it also selects by class or CEL, which is not kept */
} stw_device_taint_rule;

#define STW_ALL_DEVICES (-1) /* allocationMode: All */

/* An exact request, or one alternative of a `firstAvailable`. Those of one request follow each other, as listed. */
typedef struct {
    stw_str name;
    stw_str alternative; /* null in an exact request */
    stw_str device_class;
    const stw_str *selectors; /* CEL, as listed */
    const stw_toleration *tolerations;
    const stw_measure *capacity;
    int64_t count; /* at least 1, or STW_ALL_DEVICES; 0 for a mode or a sort of selector that we do not know */
    uint64_t has_admin_access;
} stw_device_request;

typedef struct {
    const stw_str *requests; /* "name" or "name/alternative"; null for all */
    stw_str domain, name;    /* of the attribute; null for a sort of constraint that we do not know */
    uint64_t is_distinct;    /* else matchAttribute */
} stw_device_constraint;

/* A claim's spec.devices. It is interned, so claims that ask for the same have one. */
typedef struct {
    const stw_device_request *requests;
    const stw_device_constraint *constraints;
} stw_device_claim;

enum {
    STW_RESULT_HAS_ADMIN_ACCESS = 1 << 0,
    STW_RESULT_IS_SHARE = 1 << 1 /* it has a shareID */
};

typedef struct {
    stw_str driver, pool, device;
    const stw_measure *consumed;
    uint64_t flags;
} stw_device_result;

enum {
    STW_DEVICE_CLAIM_ALLOCATED = 1 << 0,
    STW_DEVICE_CLAIM_TERMINATING = 1 << 1,
    STW_DEVICE_CLAIM_RESERVED_FOR_OTHERS = 1 << 2, /* reservedFor has something that is no pod */
    STW_DEVICE_CLAIM_BINDING_FAILED = 1 << 3,      /* one of a result's bindingFailureConditions is True */
    STW_DEVICE_CLAIM_BINDING_UNMET = 1 << 4        /* one of a result's bindingConditions is not True */
};

typedef struct {
    stw_str key;
    stw_str owner_uid;            /* its controller's; null with no controller */
    const stw_device_claim *asks; /* never null */
    const stw_device_result *results;
    const stw_node_term *node_selector; /* of the allocation */
    const stw_str *reserved_for;        /* the keys of the pods, sorted */
    stw_time allocated_at;
    uint64_t flags;
} stw_resource_claim;

typedef struct {
    stw_str key;
    const stw_device_claim *asks; /* never null */
} stw_claim_template;

typedef enum {
    STW_NAMED_CLAIM,     /* resourceClaimName */
    STW_GENERATED_CLAIM, /* from a template. The claim is null until the pod's status names it */
    STW_FUTURE_CLAIM,  /* the same, for a pod that does not exist yet. It asks as `claim` does, else as its template */
    STW_EXTENDED_CLAIM /* status.extendedResourceClaimStatus: what the scheduler made for extended resources */
} stw_claim_origin;

/* An entry of a pod's spec.resourceClaims, in the pod's order. One that its status says needs no claim is left out. An
 * extended claim comes last. */
typedef struct {
    stw_str entry;          /* its name in the pod; null for an extended claim */
    stw_str claim;          /* namespace/name */
    stw_str claim_template; /* namespace/name */
    stw_str owner_uid;      /* of a generated claim: the pod's UID, "" if it has none */
    int64_t origin;         /* stw_claim_origin */
} stw_claim_use;

#pragma GCC diagnostic pop

/* The orders of their lists. */
int stw_compare_attributes(const stw_attribute *one, const stw_attribute *other);
int stw_by_set_and_name(const void *one_counter, const void *other_counter);

static inline int stw_ways_of_access(const stw_device_access *access)
{
    return (access->node != NULL) + (access->selector != NULL) + (access->all_nodes != 0);
}
