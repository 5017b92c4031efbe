/* Resource claims, and the extended resources that devices stand in for. */
#include "kernel/filters/filter.h"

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
    const stw_allocation *allocation = stw_shared_allocation(&builder->devices->holdings, want);
    stw_set_maker *sets = &builder->index.sets;

    if (want->where && want->where != sets->all)
        return sets->all;
    if (!allocation)
        return models_for_claim(builder, want->claim);
    return want->shared->is_pinned ? allocation->reach
                                   : stw_unite(sets, allocation->reach, models_for_claim(builder, want->claim));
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
        [STW_ALLOCATION_ERROR] = STW_DEVICE_SEARCH_FAILS,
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
