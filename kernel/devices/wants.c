#include "kernel/devices/wants.h"

#include "kernel/state/matching.h"

static stw_arena *arena_of(const stw_want_maker *maker)
{
    return maker->sorter->index->sets.arena;
}

stw_str stw_class_serving(const stw_state *state, stw_str resource)
{
    bool is_implied = stw_starts_with(resource, STW_CLASS_RESOURCE_PREFIX);
    const stw_device_class *newest = NULL;

    if (!strchr(resource, '/'))
        return NULL;
    STW_EACH_ROW (stw_device_class, class, state, STW_DEVICE_CLASSES) {
        if (is_implied ? !stw_is(class->key, resource + strlen(STW_CLASS_RESOURCE_PREFIX))
                       : class->extended_resource != resource)
            continue;
        if (!newest || class->created > newest->created ||
            (class->created == newest->created && stw_by_name(class, newest) < 0))
            newest = class;
    }
    return newest ? newest->key : NULL;
}

const stw_node_set *stw_models_delegating(stw_want_maker *maker, stw_str resource)
{
    stw_node_index *index = maker->sorter->index;
    stw_map_value *known = STW_MAP_AT(arena_of(maker), &maker->delegating, resource, 0);

    if (!known->constant && !stw_class_serving(maker->state, resource))
        known->constant = index->sets.none;
    if (!known->constant) {
        for (stw_model_id model = 0; model < index->model_count; model++)
            if (!stw_amount_of(index->models[model]->allocatable, resource))
                stw_draft_add(&index->sets, model);
        known->constant = stw_draft_finish(&index->sets);
    }
    return known->constant == index->sets.none ? NULL : known->constant;
}

const stw_node_set *stw_models_serving(stw_want_maker *maker, stw_str resource)
{
    const stw_device_class *class =
        stw_state_find(maker->state, STW_DEVICE_CLASSES, stw_class_serving(maker->state, resource));

    return stw_models_supplying(maker->sorter, stw_select_devices(maker->sorter, class, &(stw_device_request){0}), 1);
}

static bool names_request(stw_str name, const stw_device_request *request)
{
    size_t length = stw_size(request->name);

    return name == request->name ||
           (request->alternative && stw_size(name) > length && name[length] == '/' &&
            memcmp(name, request->name, length) == 0 && strcmp(name + length + 1, request->alternative) == 0);
}

static uint32_t constraints_on(const stw_device_claim *claim, const stw_device_request *request)
{
    uint32_t about = 0;

    for (size_t index = 0; index < STW_MIN(STW_LENGTH(claim->constraints), STW_MOST_CONSTRAINTS); index++) {
        bool is_about = !claim->constraints[index].requests;

        STW_EACH_OF (name, claim->constraints[index].requests)
            is_about |= names_request(*name, request);
        about |= (uint32_t)is_about << index;
    }
    return about;
}

static const char *fault_of(stw_arena *arena, const stw_wanted_claim *claim)
{
    int64_t total = 0;

    STW_EACH (request, claim->requests) {
        if (!request->row->count)
            return stw_format(arena, "request %s is of a form that is not simulated", request->row->name);
        if (!request->selection)
            return stw_format(arena, "request %s: device class %s does not exist", request->row->name,
                              request->row->device_class ? request->row->device_class : "\"\"");
    }
    STW_EACH_OF (constraint, claim->constraints)
        if (!constraint->name || constraint - claim->constraints == STW_MOST_CONSTRAINTS)
            return "it has a constraint that is not simulated";
    STW_EACH_REQUEST (first, claim) {
        int64_t least = STW_MOST_DEVICES_A_CLAIM + 1;

        STW_EACH_ALTERNATIVE (each, claim, first)
            least = STW_MIN(least, STW_MAX(each->row->count, 0));
        total += least;
    }
    return total > STW_MOST_DEVICES_A_CLAIM
               ? stw_format(arena, "it asks for more than the limit of %d devices", STW_MOST_DEVICES_A_CLAIM)
               : NULL;
}

static const stw_wanted_claim *wanted_claim(stw_want_maker *maker, const stw_device_claim *asks)
{
    stw_arena *arena = arena_of(maker);
    stw_map_value *known = STW_MAP_AT(arena, &maker->wanted_claims, asks, 0);

    if (known->pointer)
        return known->pointer;

    stw_wanted_claim *claim = known->pointer = STW_NEW(arena, stw_wanted_claim, 1);

    claim->constraints = asks->constraints;
    STW_EACH_OF (request, asks->requests) {
        const stw_device_class *class =
            request->device_class ? stw_state_find(maker->state, STW_DEVICE_CLASSES, request->device_class) : NULL;
        const stw_device_request *next = request + 1;

        while (request->alternative && next < request_end && next->alternative && next->name == request->name)
            next++;
        claim->asks_for_all |= request->count == STW_ALL_DEVICES;
        STW_PUSH(arena, claim->requests,
                 (stw_wanted_request){request, class ? stw_select_devices(maker->sorter, class, request) : NULL,
                                      constraints_on(asks, request), (uint32_t)(next - asks->requests)});
    }
    claim->fault = fault_of(arena, claim);
    return claim;
}

/* In kube-scheduler's words, where it has any. */
static const char *fault_of_use(const stw_want_maker *maker, const stw_shape *shape, const stw_claim_use *use)
{
    const stw_claim_record *record = stw_record_of_use(maker->claims, use);
    stw_arena *arena = arena_of(maker);

    if (use->origin == STW_FUTURE_CLAIM)
        return stw_future_claim_of(maker->state, use)
                   ? NULL
                   : stw_format(arena, "claim %s: could not find ResourceClaimTemplate \"%s\"", use->entry,
                                use->claim_template ? use->claim_template : "");
    if (!use->claim)
        return stw_format(arena, "claim %s: ResourceClaim not created yet", use->entry);
    if (!record)
        return stw_format(arena, "could not find ResourceClaim \"%s\"", use->claim);
    if (record->row->flags & STW_DEVICE_CLAIM_TERMINATING)
        return stw_format(arena, "resourceclaim \"%s\" is being deleted",
                          stw_short_name(use->claim, shape->namespace_name));
    if (use->origin == STW_GENERATED_CLAIM && use->owner_uid != record->row->owner_uid)
        return stw_format(arena, "ResourceClaim %s was not created for the pod (pod is not owner)", use->claim);
    return NULL;
}

static void add_claim(stw_want_maker *maker, stw_wants *wants, const stw_claim_use *use)
{
    const stw_claim_record *shared = stw_record_of_use(maker->claims, use);
    const stw_device_claim *asks = shared ? shared->row->asks : stw_future_claim_of(maker->state, use);

    STW_EACH (want, wants->list)
        if (shared && want->shared == shared)
            return;
    STW_PUSH(arena_of(maker), wants->list, (stw_want){use->entry, wanted_claim(maker, asks), shared, NULL});
}

static void add_resource(stw_want_maker *maker, stw_wants *wants, const stw_amount *asked)
{
    stw_interner *interner = maker->state->interner;
    stw_device_request request = {asked->resource, .device_class = stw_class_serving(maker->state, asked->resource),
                                  .count = asked->amount};
    stw_device_claim asks = {.requests = STW_INTERN_LIST(interner, &request, 1)};

    STW_PUSH(arena_of(maker), wants->list,
             (stw_want){asked->resource, wanted_claim(maker, stw_intern(interner, &asks, sizeof asks)), NULL,
                        stw_models_delegating(maker, asked->resource)});
}

/* A claim that is allocated already asks for nothing, and an extended resource may come from a device plugin. */
static const char *fault_of_claims(stw_arena *arena, const stw_wants *wants)
{
    if (wants->list.count > STW_MOST_CLAIMS_A_POD)
        return stw_format(arena, "a pod with more than %d resource claims is not simulated", STW_MOST_CLAIMS_A_POD);
    STW_EACH (want, wants->list)
        if (want->claim->fault && !want->where &&
            !(want->shared && want->shared->row->flags & STW_DEVICE_CLAIM_ALLOCATED))
            return stw_format(arena, "claim %s: %s", want->name, want->claim->fault);
    return NULL;
}

static void sum_up(stw_wants *wants)
{
    wants->stay_on_node = true;
    STW_EACH (want, wants->list) {
        wants->stay_on_node &= !want->shared;
        STW_EACH (request, want->claim->requests) {
            if (request->selection) {
                wants->stay_on_node &= request->selection->stays_on_node;
                wants->may_fail |= request->selection->faulty->size || stw_asks_for_all(request);
            }
        }
    }
}

const stw_wants *stw_wants_of(stw_want_maker *maker, const stw_shape *shape, const stw_claim_use *uses)
{
    static const stw_wants unrecorded = {.fault =
                                             "a packed stream of version 1 does not say what the pod's claims are"};
    const stw_amount *requests = NULL;

    STW_EACH_OF (asked, shape->requests)
        requests = stw_models_delegating(maker, asked->resource) ? shape->requests : requests;
    if (shape->has_resource_claims && !uses)
        return &unrecorded;
    if (!uses && !requests)
        return NULL;

    stw_map_value *known = STW_MAP_AT(arena_of(maker), &maker->wants, uses, requests);

    if (known->pointer)
        return known->pointer;

    stw_wants *wants = known->pointer = STW_NEW(arena_of(maker), stw_wants, 1);

    STW_EACH_OF (use, uses) {
        const char *fault = fault_of_use(maker, shape, use);

        wants->fault = wants->fault ? wants->fault : fault;
        if (!fault)
            add_claim(maker, wants, use);
    }
    STW_EACH_OF (asked, requests)
        if (stw_models_delegating(maker, asked->resource))
            add_resource(maker, wants, asked);
    wants->fault = wants->fault ? wants->fault : fault_of_claims(arena_of(maker), wants);
    sum_up(wants);
    return wants;
}
