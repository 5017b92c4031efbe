/* NodeResourcesBalancedAllocation: whether the pod would even out a node's use of its resources. */
#include <math.h>

#include "kernel/scores/scorer.h"

static bool prepare(stw_builder *builder, const stw_class *class, stw_preferences *preferences)
{
    const stw_amount *requests = stw_class_has(class, STW_POD_RESIZING) ? class->details->held : class->shape->requests;
    stw_scored_resources resources = stw_resources_scored(builder, class->profile->balance_resources, requests);

    STW_EACH (resource, resources)
        if (resource->request)
            preferences->balance = resources;
    return true;
}

/* Negative where the node has none of it. */
static inline double share_of(const stw_simulation *sim, const stw_scored_resource *resource, stw_node_id node,
                              bool with_pod)
{
    int64_t allocatable = stw_allocatable_of(sim, resource, node);
    __int128 used = stw_held_on(sim, resource, node) + (with_pod ? resource->request : 0);

    return allocatable ? (double)(int64_t)STW_MIN(used, allocatable) / (double)allocatable : -1;
}

static int32_t balance_of(const stw_simulation *sim, const stw_scored_resources *resources, stw_node_id node,
                          bool with_pod)
{
    double sum = 0, squares = 0, last = 0, gap = 0, count = 0;

    STW_EACH (resource, *resources) {
        double share = share_of(sim, resource, node, with_pod);

        if (share >= 0) {
            gap = fabs(share - last);
            sum += last = share;
            count++;
        }
    }
    if (count <= 2)
        return count == 2 ? (int32_t)((1 - gap / 2) * 100) : 100;
    STW_EACH (resource, *resources) {
        double share = share_of(sim, resource, node, with_pod);

        squares += share >= 0 ? (share - sum / count) * (share - sum / count) : 0;
    }
    return (int32_t)((1 - sqrt(squares / count)) * 100);
}

static int32_t score_place(const stw_board *board, const stw_class *class, size_t place)
{
    const stw_scored_resources *resources = &class->preferences->balance;
    const stw_simulation *sim = board->sim;
    stw_node_id node = board->nodes[place];

    if (!resources->count)
        return 0;
    if (board->ignores_balance_before)
        return balance_of(sim, resources, node, true);
    return 50 + (50 + balance_of(sim, resources, node, true) - balance_of(sim, resources, node, false)) / 2;
}

const stw_scorer stw_balance_scorer = {.prepare = prepare, .score_place = score_place};
