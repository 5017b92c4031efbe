/* The search for devices that serve some claims together, on one node. It finds what kube-scheduler would find first.
 */
#pragma once

#include "kernel/devices/holdings.h"
#include "kernel/devices/wants.h"

enum {
    STW_MOST_PICKS = 256,            /* for one pod */
    STW_MOST_SEARCH_STEPS = 1 << 16, /* each is one device or request tried */
};

typedef enum {
    STW_ALLOCATED,
    STW_NO_ALLOCATION,
    STW_ALLOCATION_ERROR, /* kube-scheduler would give up on the pod, whatever the other nodes have */
    STW_SEARCH_TOO_LONG,
    STW_ALLOCATED_ELSEWHERE, /* a shared claim is */
    STW_CLAIM_HAS_MOST_USERS
} stw_allocation_outcome;

#define STW_WHY_ALL_FAILS \
    "a request for all devices meets an incomplete or invalid pool, a constraint that they break, or more than 32"

typedef struct {
    stw_pick pick;
    const stw_wanted_request *request;
    uint32_t claim; /* its index in the search */
} stw_choice;

/* It changes nothing else, so threads may share the holdings. */
typedef struct {
    const stw_holdings *holdings;
    const uint32_t *sorts; /* by device */
    stw_node_id node;      /* STW_NONE for a template itself */
    stw_model_id model;

    const stw_want *claims[STW_MOST_CLAIMS_A_POD]; /* those that need devices */
    size_t claim_count;
    stw_choice choices[STW_MOST_PICKS]; /* claim by claim */
    size_t choice_count;
    size_t steps;
} stw_device_search;

/* Null for a pod's own claim, and for a shared one that has none. */
static inline const stw_allocation *stw_shared_allocation(const stw_holdings *holdings, const stw_want *want)
{
    return want->shared ? stw_allocation_of(holdings, stw_holder_of_claim(holdings, want->shared->number)) : NULL;
}

static inline void stw_start_search(stw_device_search *search, const stw_holdings *holdings,
                                    const stw_device_sorter *sorter, stw_node_id node, stw_model_id model)
{
    search->holdings = holdings;
    search->sorts = sorter->sorts;
    search->node = node;
    search->model = model;
    search->claim_count = search->choice_count = search->steps = 0;
}

/* Runs a search that has just been started, for wants that have no fault. A pod's own claims count as unallocated. If a
 * shared claim is in the way, that is the one claim in `claims`. */
stw_allocation_outcome stw_serve_wants(stw_device_search *search, const stw_wants *wants);

/* Whether the request could have the device, were it the only one. */
bool stw_is_available(const stw_device_search *search, const stw_wanted_request *request, stw_device_id id);

/* A walk over the devices of a selection that a model reaches, in the order of the search, with those on which a
 * selector fails. It starts as zeros. */
typedef struct {
    uint32_t local, remote;
} stw_device_cursor;

/* STW_NONE at the end. */
stw_device_id stw_next_device(const stw_device_search *search, const stw_selection *selection,
                              stw_device_cursor *cursor);
