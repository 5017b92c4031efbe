/* An error in the search for devices on one node ends kube-scheduler's attempt for the pod on all. Which nodes and
 * devices it gets to depends on what has landed before, so a pod that might ever meet an error is refused outright. */
#include "kernel/filters/filter.h"

/* A pod that is tried alone meets the true errors in its search, but not what we cannot judge. */
static const stw_wanted_request *faulty_request(const stw_builder *builder, const stw_want *want, stw_node_id node)
{
    if (stw_shared_allocation(&builder->devices->holdings, want) || (want->where && !stw_set_has(want->where, node)))
        return NULL;
    STW_EACH (request, want->claim->requests)
        if (request->selection && stw_set_has(request->selection->faulty, node) &&
            (request->selection->fault.is_beyond_us || !builder->snapshot->options.tries_pods_alone))
            return request;
    return NULL;
}

static bool fails_for_all(const stw_builder *builder, const stw_wants *wants, stw_node_id node)
{
    stw_device_search search;
    bool asks_for_all = false;

    STW_EACH (want, wants->list)
        asks_for_all |= want->claim->asks_for_all;
    stw_start_search(&search, &builder->devices->holdings, &builder->devices->sorter, node, node);
    return asks_for_all && !builder->snapshot->options.tries_pods_alone &&
           stw_serve_wants(&search, wants) == STW_ALLOCATION_ERROR;
}

static bool may_fail_on(const stw_builder *builder, const stw_wants *wants, stw_node_id node)
{
    STW_EACH (want, wants->list)
        if (faulty_request(builder, want, node))
            return true;
    return fails_for_all(builder, wants, node);
}

static const stw_node_set *failing_nodes(stw_builder *builder, const stw_wants *wants)
{
    stw_map_value *known = STW_MEMO(builder, wants, 0);

    if (!known->constant) {
        for (stw_node_id node = 0; node < builder->snapshot->node_count; node++)
            if (may_fail_on(builder, wants, node))
                stw_draft_add(&builder->index.sets, node);
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

/* Else an earlier filter refuses the pod, and no search starts. */
static bool is_large_enough(const stw_snapshot *snapshot, const stw_class *class, stw_node_id node)
{
    STW_EACH (need, class->asks->needs)
        if (need->amount > snapshot->allocatable[need->resource][node] &&
            !stw_is_left_to_devices(snapshot, need->resource, node))
            return false;
    return true;
}

static const char *word_error(const stw_builder *builder, const stw_wants *wants, stw_node_id node)
{
    STW_EACH (want, wants->list) {
        const stw_wanted_request *request = faulty_request(builder, want, node);
        const stw_selector_fault *fault = request ? &request->selection->fault : NULL;

        if (fault)
            return stw_format(builder->arena, "claim %s, request %s: the selector \"%s\" %s: %s", want->name,
                              request->row->name, fault->selector, fault->is_beyond_us ? "is not simulated" : "fails",
                              fault->why);
    }
    return stw_format(builder->arena, "on node %s, " STW_WHY_ALL_FAILS, builder->snapshot->models[node]->key);
}

const char *stw_why_claims_fail(stw_builder *builder, const stw_class *class)
{
    if (!builder->devices)
        return class->shape->has_resource_claims ? "pod has resource claims, and the input has no ResourceClaim" : NULL;
    if (!class->wants || class->wants->fault || !class->wants->may_fail)
        return class->wants ? class->wants->fault : NULL;

    const stw_node_set *nodes =
        stw_intersect(&builder->index.sets, failing_nodes(builder, class->wants), class->static_verdicts->by_all);

    for (size_t word = nodes->first; word < nodes->end; word++)
        STW_EACH_BIT (node, stw_set_word(nodes, word), 64 * word)
            if (is_large_enough(builder->snapshot, class, (stw_node_id)node))
                return word_error(builder, class->wants, (stw_node_id)node);
    return NULL;
}
