/* What a pod's claims ask, made ready for the search. */
#pragma once

#include "kernel/devices/claims.h"
#include "kernel/devices/selection.h"

enum {
    STW_MOST_DEVICES_A_CLAIM = 32, /* as in Kubernetes */
    STW_MOST_CONSTRAINTS = 32,     /* likewise */
    STW_MOST_CLAIMS_A_POD = 32
};

/* An exact request, or one alternative. */
typedef struct {
    const stw_device_request *row;
    const stw_selection *selection; /* null if its class is missing */
    uint32_t constraints;           /* a bit for each of the claim's that is about it */
    uint32_t next;                  /* the index of the next request's first alternative */
} stw_wanted_request;

/* Claims that ask the same share one. */
typedef struct {
    STW_LIST(stw_wanted_request) requests;
    const stw_device_constraint *constraints;
    const char *fault; /* why it cannot be allocated anywhere, or null */
    bool asks_for_all; /* some request does */
} stw_wanted_claim;

/* One claim of a pod: its own, a shared one, or what stands for an extended resource. */
typedef struct {
    stw_str name; /* its entry in the pod, or the resource */
    const stw_wanted_claim *claim;
    const stw_claim_record *shared; /* or null */
    const stw_node_set *where;      /* of an extended resource: the models that have none of it themselves */
} stw_want;

/* Pods that want the same share one. */
typedef struct {
    STW_LIST(stw_want) list;
    const char *fault; /* why no node can take the pod, or null */
    bool stay_on_node; /* none is shared, and each device is in a pool that one node has to itself */
    bool may_fail;     /* the search could meet an error */
} stw_wants;

typedef struct {
    const stw_state *state;
    stw_device_sorter *sorter;
    const stw_claim_register *claims;
    stw_map wanted_claims, delegating, wants;
} stw_want_maker;

/* With a DeviceClass's name after it, this is an extended resource that the class serves. */
#define STW_CLASS_RESOURCE_PREFIX "deviceclass.resource.kubernetes.io/"

/* The name of the DeviceClass whose devices stand in for an extended resource, or null. */
stw_str stw_class_serving(const stw_state *state, stw_str resource);

/* The models on which devices stand in for a resource: those that have none of it, if some DeviceClass serves it. Null
 * if there are none. */
const stw_node_set *stw_models_delegating(stw_want_maker *maker, stw_str resource);

/* The models that reach a device of the class that serves the resource. */
const stw_node_set *stw_models_serving(stw_want_maker *maker, stw_str resource);

/* `uses` are those of stw_telling_claims. Null for a pod that wants no device. */
const stw_wants *stw_wants_of(stw_want_maker *maker, const stw_shape *shape, const stw_claim_use *uses);

/* Whether each pod needs devices of its own for it, on any node. */
static inline bool stw_is_always_searched_for(const stw_want *want, const stw_set_maker *sets)
{
    return !want->shared && (!want->where || want->where == sets->all);
}

static inline bool stw_asks_for_all(const stw_wanted_request *request)
{
    return request->row->count == STW_ALL_DEVICES;
}

/* The fewest devices that can serve it. */
static inline int64_t stw_least_count(const stw_wanted_request *request)
{
    return STW_MAX(request->row->count, 1);
}

/* Runs with `first` as the first alternative of each request of a claim. */
#define STW_EACH_REQUEST(first, claim)                                       \
    for (const stw_wanted_request *first = (claim)->requests.items;          \
         first && first < (claim)->requests.items + (claim)->requests.count; \
         first = (claim)->requests.items + first->next)

/* Runs with `each` as each alternative of the request that starts with `first`. */
#define STW_EACH_ALTERNATIVE(each, claim, first) \
    for (const stw_wanted_request *each = first; each < (claim)->requests.items + (first)->next; each++)
