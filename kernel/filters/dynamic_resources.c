/* Resource claims, and the extended resources that devices stand in for. */
#include "kernel/filters/filter.h"

static bool is_allocated(const stw_builder *builder, const stw_want *want)
{
    const stw_holdings *holdings = &builder->devices->holdings;

    return want->shared && stw_allocation_of(holdings, stw_holder_of_claim(holdings, want->shared->number));
}

/* The models that may have enough devices for each request, held or not. */
static const stw_node_set *models_for_claim(stw_builder *builder, const stw_wanted_claim *claim)
{
    stw_set_maker *sets = &builder->index.sets;
    const stw_node_set *models = sets->all;

    if (claim->fault)
        return sets->none;
    STW_EACH_REQUEST (first, claim) {
        const stw_node_set *any = sets->none;

        STW_EACH_ALTERNATIVE (each, claim, first)
            any = stw_unite(sets, any,
                            stw_models_supplying(&builder->devices->sorter, each->selection, stw_least_count(each)));
        models = stw_intersect(sets, models, any);
    }
    return models;
}

static const stw_node_set *models_for(stw_builder *builder, const stw_want *want)
{
    const stw_holdings *holdings = &builder->devices->holdings;
    stw_set_maker *sets = &builder->index.sets;

    if (want->where && want->where != sets->all)
        return sets->all;
    if (!is_allocated(builder, want))
        return models_for_claim(builder, want->claim);

    const stw_node_set *now = stw_allocation_of(holdings, stw_holder_of_claim(holdings, want->shared->number))->reach;

    return want->shared->is_pinned ? now : stw_unite(sets, now, models_for_claim(builder, want->claim));
}

/* Whether some device could serve it, so that one model may differ from another. */
static bool may_take_devices(const stw_want *want)
{
    STW_EACH (request, want->claim->requests)
        if (request->selection && !request->selection->is_empty)
            return true;
    return want->shared != NULL;
}

/* The packer counts a driver's devices, and so foresees a refusal only where any of them would do. A drain frees only
 * the devices that other nodes can use too. */
static stw_traits traits_of(const stw_builder *builder, const stw_want *want)
{
    stw_traits traits = STW_ALL_TRAITS;

    if (want->shared)
        return STW_ORDER_FREE;
    if (!may_take_devices(want) || want->claim->fault)
        return traits;
    if (!stw_is_always_searched_for(want, &builder->index.sets) || want->claim->constraints)
        traits &= ~STW_PACKABLE;
    STW_EACH (request, want->claim->requests) {
        if (!request->selection->is_even || request->row->alternative || stw_asks_for_all(request))
            traits &= ~STW_PACKABLE;
        if (!request->selection->stays_on_node)
            traits &= ~STW_ONLY_GETS_STRICTER;
    }
    return traits;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    stw_traits traits = STW_ALL_TRAITS;

    if (!class->wants || class->wants->fault)
        return STW_NEVER_REFUSES;
    STW_EACH (want, class->wants->list) {
        class->reach = stw_intersect(&builder->index.sets, class->reach, models_for(builder, want));
        traits &= traits_of(builder, want);
    }
    return traits;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    static const stw_refusal refusals[] = {
        [STW_ALLOCATED] = STW_FITS,
        [STW_NO_ALLOCATION] = STW_CLAIMS_UNALLOCATED,
        [STW_ALLOCATION_ERROR] = STW_CLAIMS_UNALLOCATED,
        [STW_SEARCH_TOO_LONG] = STW_DEVICE_SEARCH_TOO_LONG,
        [STW_ALLOCATED_ELSEWHERE] = STW_CLAIM_ELSEWHERE,
        [STW_CLAIM_HAS_MOST_USERS] = STW_CLAIM_FULL,
    };
    stw_device_search search;

    stw_start_search_on(&search, sim, node);
    return refusals[stw_serve_wants(&search, class->wants)];
}

static void reserve(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes)
{
    (void)volumes;
    stw_allocate_devices(sim, pod, node);
}

static bool same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    (void)sim, (void)node, (void)model;
    STW_EACH (want, class->wants->list)
        if (may_take_devices(want))
            return false;
    return true;
}

const stw_filter stw_dynamic_resources = {"DynamicResources", .prepare = prepare, .test = test, .reserve = reserve,
                                          .same_on_model = same_on_model};

static bool has_existing_node(const stw_builder *builder, const stw_node_set *models)
{
    return models->size &&
           64 * (size_t)models->first + (size_t)__builtin_ctzll(models->words[0]) < builder->snapshot->node_count;
}

static const char *fault_of_selectors(stw_builder *builder, const stw_want *want, const stw_node_set *admitted)
{
    stw_set_maker *sets = &builder->index.sets;

    admitted = want->where ? stw_intersect(sets, admitted, want->where) : admitted;
    STW_EACH (request, want->claim->requests) {
        const stw_selection *selection = request->selection;

        if (selection && has_existing_node(builder, stw_intersect(sets, admitted, selection->faulty)))
            return stw_format(builder->arena, "claim %s, request %s: the selector \"%s\" %s: %s", want->name,
                              request->row->name, selection->fault.selector,
                              selection->fault.is_beyond_us ? "is not simulated" : "fails", selection->fault.why);
    }
    return NULL;
}

static const char *fault_of_all(stw_builder *builder, const stw_wants *wants, const stw_node_set *admitted)
{
    stw_device_search search;

    for (stw_node_id node = 0; node < builder->snapshot->node_count; node++) {
        stw_start_search(&search, &builder->devices->holdings, &builder->devices->sorter, node, node);
        if (stw_set_has(admitted, node) && stw_serve_wants(&search, wants) == STW_ALLOCATION_ERROR)
            return stw_format(builder->arena,
                              "a request for all devices fails on node %s: a pool is incomplete or invalid, or they "
                              "break a constraint, or are more than %d",
                              builder->snapshot->models[node]->key, STW_MOST_DEVICES_A_CLAIM);
    }
    return NULL;
}

static const char *find_error(stw_builder *builder, const stw_wants *wants, const stw_node_set *admitted)
{
    bool asks_for_all = false;

    STW_EACH (want, wants->list) {
        const char *fault = is_allocated(builder, want) ? NULL : fault_of_selectors(builder, want, admitted);

        if (fault)
            return fault;
        asks_for_all |= want->claim->asks_for_all && !is_allocated(builder, want);
    }
    return asks_for_all ? fault_of_all(builder, wants, admitted) : NULL;
}

const char *stw_why_claims_fail(stw_builder *builder, const stw_class *class)
{
    static const char none;

    if (!builder->devices)
        return class->shape->has_resource_claims ? "pod has resource claims, and the input has no ResourceClaim" : NULL;
    if (!class->wants || class->wants->fault)
        return class->wants ? class->wants->fault : NULL;

    const char *error = STW_MEMO(builder, class->wants, class->static_verdicts->by_all)->constant;

    if (!error) {
        error = find_error(builder, class->wants, class->static_verdicts->by_all);
        STW_MEMO(builder, class->wants, class->static_verdicts->by_all)->constant = error = error ? error : &none;
    }
    return error == &none ? NULL : error;
}
