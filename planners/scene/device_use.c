#include "planners/scene/device_use.h"

#include <math.h>

typedef struct {
    const stw_simulation *sim;
    stw_node_id node;
    const stw_pool_record *pool;
    bool has_strays; /* devices that are held by claims of no pod here */
} gauge;

static bool has_picked(const stw_holdings *holdings, const stw_allocation *allocation, stw_device_id device)
{
    if (allocation)
        STW_EACH_PICK (pick, holdings, allocation)
            if (pick->device == device && pick->hold != STW_HOLDS_NOTHING)
                return true;
    return false;
}

static bool is_held_by(const stw_simulation *sim, stw_pod_id pod, stw_device_id device)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    if (class->shares_claims)
        STW_EACH (want, class->wants->list)
            if (has_picked(&sim->holdings, stw_shared_allocation(&sim->holdings, want), device))
                return true;
    return has_picked(&sim->holdings, stw_allocation_of(&sim->holdings, pod), device);
}

static const stw_device_record *device_at(const gauge *it, stw_device_id id)
{
    return &it->sim->holdings.inventory->devices.items[id];
}

static bool is_stray(const gauge *it, stw_device_id device)
{
    if (it->node >= it->sim->snapshot->node_count ||
        !stw_is_in_use(&it->sim->holdings, device_at(it, device), it->node))
        return false;
    STW_EACH_POD_ON (pod, it->sim, it->node)
        if (is_held_by(it->sim, pod, device))
            return false;
    return true;
}

static double share_of_counter(const gauge *it, uint32_t counter)
{
    const stw_holdings *holdings = &it->sim->holdings;
    uint32_t shift = stw_shift_of(holdings, device_at(it, it->pool->first), it->node);
    int64_t taken = holdings->cells.items[it->pool->cell + shift + STW_FIRST_COUNTER_CELL + counter];
    int64_t whole = it->pool->counters.items[counter].quantity;

    for (stw_device_id id = it->pool->first; it->has_strays && id < it->pool->end; id++) {
        const stw_device_record *device = device_at(it, id);

        for (size_t index = 0; device->counters && index < STW_LENGTH(device->row->consumes); index++)
            taken -= device->counters[index] == counter && is_stray(it, id) ? device->row->consumes[index].quantity : 0;
    }
    return whole ? (double)taken / (double)whole : 0;
}

/* The mean over its parts. Each device with no counters is one, and so is each counter set, by its fullest counter. */
static double share_of_pool(gauge it)
{
    double sum = 0, parts = 0, fullest = 0;

    for (stw_device_id id = it.pool->first; id < it.pool->end; id++) {
        bool strays = is_stray(&it, id);

        it.has_strays |= strays;
        if (!device_at(&it, id)->row->consumes) {
            sum += !strays && stw_is_in_use(&it.sim->holdings, device_at(&it, id), it.node);
            parts++;
        }
    }
    for (uint32_t counter = 0; it.pool->first < it.pool->end && counter < it.pool->counters.count; counter++) {
        fullest = fmax(fullest, share_of_counter(&it, counter));
        if (stw_ends_counter_set(it.pool, counter)) {
            sum += fullest;
            parts++;
            fullest = 0;
        }
    }
    return parts > 0 ? sum / parts : 0;
}

stw_utilization stw_device_utilization(const stw_scene *scene, const stw_simulation *sim, stw_node_id node)
{
    stw_utilization fullest = {-1, scene->policy->scale_down_utilization_threshold, NULL};

    STW_EACH (pool, sim->holdings.inventory->sites[sim->models[node]].pools) {
        /* Cluster Autoscaler sees only the slices that name the node. */
        bool is_whole = (*pool)->pool->is_complete && (*pool)->home == sim->models[node];
        double share = is_whole ? share_of_pool((gauge){sim, node, *pool, false}) : NAN;

        if (!isnan(fullest.share) && !(share <= fullest.share)) {
            fullest.share = share;
            fullest.resource = (*pool)->pool->driver;
        }
    }
    return fullest;
}
