#include "planners/scene/equipment.h"

#include "kernel/devices/pools.h"

typedef STW_LIST(const stw_device_pool *) kit; /* a node's complete pools */

static void add_flag(stw_arena *arena, const stw_census *census, stw_node_id node, uint32_t flag)
{
    stw_node *copy = STW_COPY(arena, census->nodes[node], 1);

    copy->flags |= flag;
    census->nodes[node] = copy;
}

static size_t count_pools_of(const kit *pools, stw_str driver)
{
    size_t count = 0;

    STW_EACH (pool, *pools)
        count += (*pool)->driver == driver;
    return count;
}

static bool falls_short(const kit *pools, const kit *standard)
{
    STW_EACH (pool, *standard)
        if (count_pools_of(pools, (*pool)->driver) < count_pools_of(standard, (*pool)->driver))
            return true;
    return false;
}

/* A counter set is one accelerator, however it is cut up. */
static int64_t count_accelerators(const kit *pools)
{
    int64_t count = 0;

    STW_EACH (pool, *pools) {
        if (!(*pool)->has_accelerators)
            continue;
        STW_EACH (slice, (*pool)->slices) {
            STW_EACH_OF (device, (*slice)->devices)
                count += !device->consumes;
            STW_EACH_OF (counter, (*slice)->counters)
                count += counter == (*slice)->counters || counter->set != counter[-1].set;
        }
    }
    return count;
}

static void compare_members(stw_arena *arena, const stw_census *census, const stw_policy *policy, stw_group *group,
                            const kit *kits)
{
    const kit *standard = &(kit){0};

    STW_EACH (member, group->members)
        if (kits[*member].count > standard->count && stw_is_healthy(policy, census->nodes[*member]))
            standard = &kits[*member];
    STW_EACH (member, group->members)
        if (falls_short(&kits[*member], standard))
            add_flag(arena, census, *member, STW_NODE_LACKS_DEVICES);
    group->accelerators = count_accelerators(standard);
}

void stw_note_equipment(stw_arena *arena, const stw_census *census, const stw_policy *policy, stw_groups *groups)
{
    stw_device_pools pools = stw_gather_pools(arena, census->state);

    if (!pools.count)
        return;

    kit *kits = STW_NEW(arena, kit, census->node_count);

    STW_EACH (pool, pools) {
        stw_node_id node = pool->node && pool->is_complete ? stw_node_named(census, pool->node) : STW_NONE;

        if (node != STW_NONE)
            STW_PUSH(arena, kits[node], pool);
    }
    for (stw_node_id node = 0; node < census->node_count; node++)
        if (count_accelerators(&kits[node]))
            add_flag(arena, census, node, STW_NODE_HAS_ACCELERATORS);
    STW_EACH (group, groups->list)
        compare_members(arena, census, policy, group, kits);
}
