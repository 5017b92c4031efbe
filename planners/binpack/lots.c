#include "planners/binpack/lots.h"

#include "planners/binpack/zones.h"

typedef STW_LIST(const stw_node_set *) zone_list;

void stw_set_aside_unpackable(const stw_course *course, stw_batches *batches, stw_batches *unpackable)
{
    STW_EACH (batch, *batches) {
        if (!(batch->class->traits & STW_PACKABLE) || stw_why_no_node_for(course->scene, batch->class, false) ||
            (course->scene->pools.count && stw_is_refused(course->scene, batch->class))) {
            STW_PUSH(course->arena, *unpackable, *batch);
            batch->count = 0;
        }
    }
    stw_compact(batches);
}

static bool has_lot(const stw_batches *lots, size_t first, const stw_node_set *zone)
{
    while (first < lots->count && lots->items[first].zone != zone)
        first++;
    return first < lots->count;
}

/* Adds a lot for each zone. `zones` has one for each of the batch's pods: null for any, or an empty set for none. */
static void split(stw_arena *arena, const stw_batch *batch, const stw_node_set *const *zones, stw_batches *lots)
{
    stw_pod_id *pods = STW_NEW(arena, stw_pod_id, batch->count);
    size_t first_lot = lots->count;

    for (uint32_t first = 0; first < batch->count; first++) {
        stw_batch lot = {batch->class, zones[first], pods, 0, batch->next_in_unit};

        if ((lot.zone && !lot.zone->size) || has_lot(lots, first_lot, lot.zone))
            continue;
        for (uint32_t index = first; index < batch->count; index++)
            if (zones[index] == lot.zone)
                pods[lot.count++] = batch->pods[index];
        pods += lot.count;
        STW_PUSH(arena, *lots, lot);
    }
}

/* As the scheduler would deal pods that merely prefer to be spread: in turn, to the zones that can grow for them. */
static const stw_node_set *const *deal_in_turn(const stw_course *course, const stw_batch *batch, zone_list *zones)
{
    const stw_topology *topology = stw_zones_to_balance(course->scene, batch->class->reach);
    const stw_node_set *open[STW_FEW_DOMAINS];
    size_t count = 0;

    STW_EACH_BIT (zone, topology ? stw_growing_zones(course, batch->class, topology, NULL) : 0, 0)
        open[count++] = topology->sets[zone];
    if (count < 2)
        return NULL;
    zones->count = 0;
    for (uint32_t index = 0; index < batch->count; index++)
        STW_PUSH(course->arena, *zones, open[(batch->pods[0] + index) % count]);
    return zones->items;
}

stw_batches stw_lots_to_place(stw_course *course, const stw_batches *batches)
{
    stw_dealer *dealer = stw_dealer_for(course, batches);
    stw_batches lots = {0};
    zone_list scratch = {0};

    STW_EACH (batch, *batches) {
        const stw_node_set *const *zones = stw_deal(dealer, batch);

        zones = zones ? zones : deal_in_turn(course, batch, &scratch);
        if (zones)
            split(course->arena, batch, zones, &lots);
        else
            STW_PUSH(course->arena, lots, *batch);
    }
    return lots;
}

static const stw_topology *zones_that_matter(const stw_snapshot *snapshot, const stw_constraints *constraints)
{
    const stw_topology *topology = NULL;

    STW_EACH (rule, constraints->spreads)
        topology = topology ? topology : stw_zones_of(snapshot, rule->pods);
    STW_EACH (counter, constraints->affinity_counters)
        topology = topology ? topology : stw_zones_of(snapshot, *counter);
    STW_EACH (conflict, constraints->conflicts)
        topology = topology ? topology : stw_zones_of(snapshot, conflict->counter);
    return topology;
}

stw_batches stw_lots_to_move(const stw_course *course, const stw_pod_ids *pods)
{
    stw_batches batches = stw_gather(course->arena, course->scene->snapshot, pods), lots = {0};
    zone_list zones = {0};

    STW_EACH (batch, batches) {
        const stw_topology *topology = zones_that_matter(course->scene->snapshot, batch->class->constraints);

        topology = topology ? topology : stw_zones_to_balance(course->scene, batch->class->reach);
        if (!topology) {
            STW_PUSH(course->arena, lots, *batch);
            continue;
        }
        zones.count = 0;
        for (uint32_t index = 0; index < batch->count; index++) {
            uint32_t zone = stw_domain_of(course->sim, topology, course->sim->nodes[batch->pods[index]]);

            STW_PUSH(course->arena, zones, zone == STW_NONE ? NULL : topology->sets[zone]);
        }
        split(course->arena, batch, zones.items, &lots);
    }
    return lots;
}
