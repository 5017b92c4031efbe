#include "planners/improve/peers.h"

#include <math.h>

#include "planners/binpack/zones.h"

/* The largest node has at most so many units, which a float holds exactly with room to spare. */
#define MOST_UNITS (1 << 22)
#define VAST 1e12F

typedef struct {
    stw_arena *arena;
    const stw_course *best;
    const stw_snapshot *snapshot;
    bool is_wary;
    stw_cargo cargo;
    stw_map plain_families; /* by requests and reach */
} sorter;

static stw_axes whole_axes(stw_arena *arena, const stw_snapshot *snapshot, const stw_batches *batches)
{
    stw_axes axes = stw_choose_axes(arena, snapshot, batches);

    for (int axis = 0; axis < STW_AXES; axis++) {
        double unit = 1;

        while (unit * MOST_UNITS < axes.unit[axis])
            unit *= 2;
        axes.unit[axis] = unit;
        axes.per_unit[axis] = 1 / unit;
    }
    return axes;
}

stw_extent stw_room_in_units(const stw_axes *axes, const int64_t *free)
{
    stw_extent room;

    for (int axis = 0; axis < STW_AXES; axis++)
        room.on[axis] = (float)(int64_t)((double)STW_MAX(free[axis], 0) * axes->per_unit[axis]);
    return room;
}

static void measure(const stw_axes *axes, stw_peers *peers)
{
    for (int axis = 0; axis < STW_AXES; axis++) {
        int64_t asked = stw_demand_for(peers->class->asks, stw_column_of_axis(axes, axis));
        int64_t amount = STW_MAX(asked, stw_demand_for(peers->class->holds, stw_column_of_axis(axes, axis)));

        peers->size.on[axis] = (float)ceil((double)amount * axes->per_unit[axis]);
        peers->per_size.on[axis] = amount ? 1 / peers->size.on[axis] : VAST;
    }
}

/* ---- What the counters are read for ---- */

/* Over zones, the window is as wide as the skew, from the lowest count. */
static void fit_window_to_zones(const sorter *it, const stw_spread_rule *rule, stw_counter_use *use)
{
    const stw_counts *counts = &it->best->sim->counts;
    const stw_topology *topology = it->snapshot->counters.items[rule->pods].topology;
    int32_t lowest = INT32_MAX, highest = 0;

    for (uint32_t zone = 0; zone < topology->domain_count; zone++) {
        if (stw_count_in_domain(counts, it->snapshot, rule->nodes, zone)) {
            lowest = STW_MIN(lowest, stw_count_in_domain(counts, it->snapshot, rule->pods, zone));
            highest = STW_MAX(highest, stw_count_in_domain(counts, it->snapshot, rule->pods, zone));
        }
    }
    use->floor = lowest == INT32_MAX || counts->occupied[rule->nodes] < (uint32_t)rule->min_domains ? 0 : lowest;
    use->ceiling = STW_MIN(use->ceiling, use->floor + STW_MIN(rule->max_skew, INT32_MAX - use->floor));
    use->is_crowded |= highest > use->ceiling;
    it->cargo.uses[rule->nodes].bars_new_zones |= highest > rule->max_skew;
}

/* Over hosts, which come and go, the floor is zero. */
static void note_spread(const sorter *it, const stw_batch *batch, const stw_spread_rule *rule)
{
    const stw_simulation *sim = it->best->sim;
    stw_counter_use *use = &it->cargo.uses[rule->pods];

    use->ceiling = use->has_window ? use->ceiling : INT32_MAX;
    use->is_read = use->has_window = it->cargo.uses[rule->nodes].is_read = true;
    if (stw_zones_of(it->snapshot, rule->pods)) {
        fit_window_to_zones(it, rule, use);
        return;
    }
    use->ceiling = STW_MIN(use->ceiling, rule->max_skew);
    for (uint32_t index = 0; index < batch->count && !use->is_crowded; index++)
        use->is_crowded = stw_count_at(sim, rule->pods, sim->nodes[batch->pods[index]]) > use->ceiling;
}

static void note_uses(const sorter *it, const stw_batch *batch)
{
    const stw_constraints *constraints = batch->class->constraints;
    stw_counter_use *uses = it->cargo.uses;

    STW_EACH (conflict, constraints->conflicts) {
        uses[conflict->counter].is_read = true;
        STW_EACH_EXEMPT (part, conflict)
            uses[*part].is_read = true;
    }
    STW_EACH (counter, constraints->affinity_counters)
        uses[*counter].is_read = uses[*counter].is_sought = true;
    STW_EACH (rule, constraints->spreads)
        note_spread(it, batch, rule);
}

/* ---- How freely a class moves ---- */

typedef struct {
    stw_mobility mobility;
    const stw_topology *zones; /* if not null, each pod keeps its own */
} freedom;

static void keep_zone(freedom *own, const stw_topology *zones)
{
    if (zones->sets && (!own->zones || own->zones == zones))
        own->zones = zones;
    else
        own->mobility = STW_PINNED;
}

/* Keeps the pods in their domains of the counter. Where those are hosts, they get this mobility at best. */
static void keep_domain(const sorter *it, freedom *own, stw_counter_id counter, stw_mobility on_hosts)
{
    if (stw_is_by_node(it->snapshot, counter))
        own->mobility = STW_MAX(own->mobility, on_hosts);
    else
        keep_zone(own, it->snapshot->counters.items[counter].topology);
}

/* Whether the counters say all about the class, and in whatever order the pods land. */
static bool is_foreseen(const sorter *it, const stw_class *class)
{
    stw_filter_set counted = stw_bit(STW_NODE_PORTS) | stw_bit(STW_TOPOLOGY_SPREAD) | stw_bit(STW_POD_AFFINITY);

    STW_EACH (counter, class->counted_in)
        if (it->cargo.uses[*counter].is_crowded || it->cargo.uses[*counter].is_sought)
            return false;
    return !(class->filters & ~counted) && !class->constraints->affinity_counters.count &&
           class->constraints->spreads.count <= 1;
}

static freedom freedom_of(const sorter *it, const stw_class *class)
{
    const stw_scene *scene = it->best->scene;
    freedom own = {STW_ROAMS, NULL};

    if (stw_why_no_node_for(scene, class, false) || (it->is_wary && !is_foreseen(it, class)) ||
        (scene->pools.count && (stw_is_refused(scene, class) || stw_why_no_node_for(scene, class, true))))
        own.mobility = STW_PINNED;
    STW_EACH (counter, class->counted_in)
        if (it->cargo.uses[*counter].is_crowded || it->cargo.uses[*counter].is_sought)
            keep_domain(it, &own, *counter, STW_ANCHORED);
    STW_EACH (counter, class->constraints->affinity_counters)
        keep_domain(it, &own, *counter, STW_ROAMS);
    STW_EACH (rule, class->constraints->spreads)
        if (!rule->counts_itself)
            keep_domain(it, &own, rule->pods, STW_PINNED);
    return own;
}

/* ---- Peers ---- */

static stw_peers describe(const sorter *it, const stw_class *class, stw_mobility mobility)
{
    const stw_constraints *constraints = class->constraints;
    stw_peers peers = {.reach = class->reach, .mobility = mobility, .class = class};

    peers.is_solitary = stw_must_be_apart(it->snapshot, class);
    STW_EACH (counter, class->counted_in) {
        const stw_counter_use *use = &it->cargo.uses[*counter];

        if (use->is_read)
            STW_PUSH(it->arena, peers.counted_in, *counter);
        if (use->has_window && stw_is_by_node(it->snapshot, *counter)) {
            peers.lands_early |= use->is_crowded;
            peers.is_solitary |= use->ceiling == 1;
        }
    }
    peers.has_rules = peers.counted_in.count || constraints->conflicts.count || constraints->spreads.count ||
                      constraints->affinity_counters.count;
    STW_EACH (need, class->asks->others)
        peers.has_rules |= need->resource != it->cargo.axes.other;
    return peers;
}

/* Classes that are alike. They are one set of peers, or one for each zone. */
typedef struct {
    stw_peers sample;
    const stw_topology *zones;
    uint32_t *numbers; /* of the peers, by zone and then for no zone; STW_NONE until they have a pod */
} family;

static family *family_of(sorter *it, const stw_class *class)
{
    freedom own = freedom_of(it, class);
    stw_peers sample = describe(it, class, own.mobility);
    stw_map_value alone = {0};
    stw_map_value *known = sample.has_rules || own.mobility != STW_ROAMS || class->holds != class->asks
                               ? &alone
                               : STW_MAP_AT(it->arena, &it->plain_families, class->asks, class->reach);

    if (!known->pointer) {
        family made = {sample, own.zones, stw_new_ids(it->arena, own.zones ? own.zones->domain_count + 1 : 1)};

        measure(&it->cargo.axes, &made.sample);
        known->pointer = STW_COPY(it->arena, &made, 1);
    }
    return known->pointer;
}

static uint32_t peers_on(sorter *it, family *own, stw_node_id node)
{
    uint32_t zone_count = own->zones ? own->zones->domain_count : 0;
    uint32_t zone = own->zones ? STW_MIN(stw_domain_of(it->best->sim, own->zones, node), zone_count) : 0;

    if (own->numbers[zone] == STW_NONE) {
        own->numbers[zone] = (uint32_t)it->cargo.peers.count;
        own->sample.zone = zone < zone_count ? own->zones->sets[zone] : NULL;
        STW_PUSH(it->arena, it->cargo.peers, own->sample);
    }
    return own->numbers[zone];
}

stw_cargo stw_sort_cargo(stw_arena *arena, const stw_course *start, const stw_course *best, bool is_wary)
{
    const stw_snapshot *snapshot = best->scene->snapshot;
    const stw_landing *placements = &best->placements.items[start->placements.count];
    size_t count = best->placements.count - start->placements.count;
    family **families = STW_NEW(arena, family *, snapshot->classes.count);
    sorter it = {arena, best, snapshot, .is_wary = is_wary};
    stw_pod_ids pods = {STW_NEW(arena, stw_pod_id, count), count, count};

    for (size_t index = 0; index < count; index++)
        pods.items[index] = placements[index].pod;

    stw_batches batches = stw_gather(arena, snapshot, &pods);

    it.cargo = (stw_cargo){whole_axes(arena, snapshot, &batches), .of_placement = STW_NEW(arena, uint32_t, count),
                           .uses = STW_NEW(arena, stw_counter_use, snapshot->counters.count)};
    STW_EACH (batch, batches)
        note_uses(&it, batch);
    STW_EACH (batch, batches)
        families[batch->class->id] = family_of(&it, batch->class);
    for (size_t index = 0; index < count; index++)
        it.cargo.of_placement[index] =
            peers_on(&it, families[snapshot->class_ids[placements[index].pod]], placements[index].node);
    return it.cargo;
}
