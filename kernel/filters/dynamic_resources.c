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

/* Else it asks only for extended resources that device plugins serve, or for nothing at all. */
static bool may_take_devices(const stw_wants *wants)
{
    STW_EACH (want, wants->list) {
        STW_EACH (request, want->claim->requests)
            if (request->selection && !request->selection->is_empty)
                return true;
        if (want->shared)
            return true;
    }
    return false;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    if (!class->wants || class->wants->fault)
        return STW_NEVER_REFUSES;

    /* A drain may free the devices that nodes share, and with them a shared claim. */
    stw_traits traits = class->wants->stay_on_node ? STW_ALL_TRAITS : STW_ALL_TRAITS & ~STW_ONLY_GETS_STRICTER;

    STW_EACH (want, class->wants->list)
        class->reach = stw_intersect(&builder->index.sets, class->reach, models_for(builder, want));
    return class->counted_on || !may_take_devices(class->wants) ? traits : traits & ~STW_PACKABLE;
}

static stw_refusal count(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH (need, class->asks->others)
        if (need->resource >= sim->snapshot->first_device_column && need->amount > sim->free[need->resource][node])
            return STW_CLAIMS_UNALLOCATED;
    return STW_FITS;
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

    if (class->counted_on && stw_set_has(class->counted_on, sim->models[node]))
        return count(sim, class, node);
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
    return !may_take_devices(class->wants);
}

const stw_filter stw_dynamic_resources = {"DynamicResources", .prepare = prepare, .test = test, .reserve = reserve,
                                          .same_on_model = same_on_model};
