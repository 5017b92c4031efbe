#include "planners/reasons/device_details.h"

#include "kernel/devices/capacity.h"
#include "kernel/state/matching.h"

typedef struct {
    stw_arena *arena;
    const stw_simulation *sim;
    const stw_pod *pod;
    stw_device_search search; /* with no choice made */
} inquiry;

/* A class knows a pod's own claims only by their entries. */
static const char *name_of(const inquiry *about, const stw_want *want)
{
    if (want->where)
        return stw_format(about->arena, "resource %s", want->name);
    STW_EACH_OF (use, about->pod->details->device_claims)
        if (use->entry == want->name && use->origin != STW_FUTURE_CLAIM)
            return stw_format(about->arena, "claim %s", use->claim);
    return stw_format(about->arena, "claim %s", want->name);
}

/* How far one device gets: the number of selectors that it passes, the class's first. */
static size_t count_passed(const inquiry *about, const stw_str *selectors, stw_device_id device)
{
    size_t passed = 0;

    while (passed < STW_LENGTH(selectors) &&
           stw_verdict_on(&about->sim->snapshot->devices->sorter, selectors[passed], device) == STW_CEL_TRUE)
        passed++;
    return passed;
}

static size_t progress_of(const inquiry *about, const stw_device_class *class, const stw_device_request *request,
                          stw_device_id device)
{
    size_t passed = count_passed(about, class->selectors, device);

    return passed < STW_LENGTH(class->selectors) ? passed : passed + count_passed(about, request->selectors, device);
}

/* Names the selector that stops the device which gets furthest. */
static const char *why_none_matches(const inquiry *about, const stw_device_request *request)
{
    const stw_inventory *inventory = about->sim->holdings.inventory;
    const stw_device_class *class =
        stw_state_find(about->sim->snapshot->census->state, STW_DEVICE_CLASSES, request->device_class);
    size_t devices = inventory->sites[about->search.model].devices.count, furthest = 0;
    size_t of_class = STW_LENGTH(class->selectors);

    STW_EACH (id, inventory->sites[about->search.model].devices)
        furthest = STW_MAX(furthest, progress_of(about, class, request, *id));
    STW_EACH (id, inventory->remote) {
        if (stw_set_has(inventory->devices.items[*id].reach, about->search.model)) {
            furthest = STW_MAX(furthest, progress_of(about, class, request, *id));
            devices++;
        }
    }
    if (!devices)
        return stw_set_has(inventory->near_unusable_pools, about->search.model)
                   ? "the node's pool of devices is incomplete or invalid"
                   : "the node has no devices";
    if (furthest < of_class)
        return stw_format(about->arena, "no device passes the selector \"%s\" of class %s", class->selectors[furthest],
                          class->key);
    if (furthest < of_class + STW_LENGTH(request->selectors))
        return stw_format(about->arena, "no device passes the selector \"%s\"",
                          request->selectors[furthest - of_class]);
    return "no device that matches has the capacity that it asks for";
}

/* Null if it could be served, were it the only request. */
static const char *why_not_served(const inquiry *about, const stw_wanted_request *request)
{
    stw_device_cursor cursor = {0};
    long long matching = 0, available = 0, tainted = 0;

    if (stw_set_has(request->selection->faulty, about->search.model))
        return stw_format(about->arena, "the selector \"%s\" fails: %s", request->selection->fault.selector,
                          request->selection->fault.why);
    for (stw_device_id id; (id = stw_next_device(&about->search, request->selection, &cursor)) != STW_NONE;) {
        matching++;
        available += stw_is_available(&about->search, request, id);
        tainted +=
            !stw_tolerates_all(request->row->tolerations, about->sim->holdings.inventory->devices.items[id].taints);
    }

    long long needed = stw_asks_for_all(request) ? matching : request->row->count;

    if (!matching)
        return why_none_matches(about, request->row);
    if (available >= needed)
        return NULL;
    return stw_format(about->arena, "needs %lld of class %s; %lld of the %lld that match %s free%s", needed,
                      request->row->device_class, available, matching, available == 1 ? "is" : "are",
                      tainted ? stw_format(about->arena, ", and %lld tainted", tainted) : "");
}

/* Null if some alternative could be served. Else it speaks of the first. */
static const char *why_request_fails(const inquiry *about, const stw_want *want, const stw_wanted_request *first)
{
    STW_EACH_ALTERNATIVE (each, want->claim, first)
        if (!why_not_served(about, each))
            return NULL;
    if (want->where)
        return stw_format(about->arena, "%s: %s", name_of(about, want), why_not_served(about, first));
    return stw_format(about->arena, "%s, request %s%s: %s", name_of(about, want), first->row->name,
                      first->row->alternative
                          ? stw_format(about->arena, "/%s (and its other alternatives)", first->row->alternative)
                          : "",
                      why_not_served(about, first));
}

static const char *why_not_together(const inquiry *about, const stw_want *want)
{
    const char *constraints = "";

    STW_EACH_OF (constraint, want->claim->constraints)
        constraints =
            stw_format(about->arena, "%s%s %s %s/%s", constraints, *constraints ? " and" : ", with",
                       constraint->is_distinct ? "distinct" : "the same", constraint->domain, constraint->name);
    return stw_format(about->arena, "%s: no choice of the free devices serves all requests together%s",
                      name_of(about, want), constraints);
}

static const char *why_failed(const inquiry *about, const stw_device_search *failed)
{
    const stw_want *for_all = failed->claims[0];

    for (size_t index = 0; index < failed->claim_count; index++) {
        const stw_want *want = failed->claims[index];

        STW_EACH (request, want->claim->requests)
            if (request->selection && stw_set_has(request->selection->faulty, failed->model))
                return stw_format(about->arena, "%s, request %s: %s", name_of(about, want), request->row->name,
                                  why_not_served(about, request));
        for_all = want->claim->asks_for_all ? want : for_all;
    }
    return stw_format(about->arena, "%s: " STW_WHY_ALL_FAILS, name_of(about, for_all));
}

static const char *why_unallocated(const inquiry *about, const stw_device_search *failed)
{
    const stw_want *constrained = failed->claims[0];

    for (size_t index = 0; index < failed->claim_count; index++) {
        const stw_want *want = failed->claims[index];

        if (want->claim->fault)
            return stw_format(about->arena, "%s: %s", name_of(about, want), want->claim->fault);
        STW_EACH_REQUEST (first, want->claim) {
            const char *why = why_request_fails(about, want, first);

            if (why)
                return why;
        }
        constrained = want->claim->constraints ? want : constrained;
    }
    return why_not_together(about, constrained);
}

const char *stw_why_no_devices(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    inquiry about = {arena, sim, .pod = sim->snapshot->census->pods[pod]};
    stw_device_search search;

    stw_start_search_on(&about.search, sim, node);
    stw_start_search_on(&search, sim, node);
    switch (stw_serve_wants(&search, stw_class_of(sim->snapshot, pod)->wants)) {
    case STW_ALLOCATED_ELSEWHERE:
        return stw_format(arena, "%s is allocated to devices that the node cannot reach, or that failed to bind",
                          name_of(&about, search.claims[0]));
    case STW_CLAIM_HAS_MOST_USERS:
        return stw_format(arena, "%s is reserved for %d pods, which is the most", name_of(&about, search.claims[0]),
                          STW_MOST_CLAIM_USERS);
    case STW_SEARCH_TOO_LONG:
        return stw_format(arena, "%s: the search for devices was given up after %d steps or %d devices",
                          name_of(&about, search.claims[0]), STW_MOST_SEARCH_STEPS, STW_MOST_PICKS);
    case STW_ALLOCATION_ERROR:
        return why_failed(&about, &search);
    default:
        return why_unallocated(&about, &search);
    }
}
