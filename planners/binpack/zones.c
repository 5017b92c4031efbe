#include "planners/binpack/zones.h"

#include <float.h>

#include "kernel/base/rank.h"

/* What is known of each zone of one topology, for choosing among those that the rules leave. */
typedef struct {
    double room[STW_FEW_DOMAINS]; /* the worth of what its nodes have free, less that of the pods dealt to it */
    double rate[STW_FEW_DOMAINS]; /* the least that an offering costs for its worth */
} survey;

typedef struct {
    const stw_topology *topology;
    uint64_t open;       /* the zones that have a node for the batch, or could have one */
    stw_map open_within; /* the same plus one, by the set that the divisions before have left */
} division;

struct stw_dealer {
    stw_course *course;
    const stw_snapshot *snapshot;
    stw_counts counts; /* only the dense ones, with the pods dealt so far */
    uint32_t *undealt; /* by counter: its pods that are yet to be dealt */
    bool *is_wanted;   /* by counter: by some batch's affinity */
    stw_map surveys;
    STW_LIST(division) divisions; /* the topologies that matter to the batch at hand */
    STW_LIST(const stw_node_set *) zones;
};

stw_dealer *stw_dealer_for(stw_course *course, const stw_batches *batches)
{
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_dealer *it = STW_NEW(course->arena, stw_dealer, 1);

    *it = (stw_dealer){course,
                       snapshot,
                       {.dense = STW_COPY(course->arena, course->sim->counts.dense, snapshot->dense_counts)},
                       STW_NEW(course->arena, uint32_t, snapshot->counters.count),
                       .is_wanted = STW_NEW(course->arena, bool, snapshot->counters.count)};
    STW_EACH (batch, *batches) {
        STW_EACH (counter, batch->class->counted_in)
            it->undealt[*counter] += batch->count;
        STW_EACH (counter, batch->class->constraints->affinity_counters)
            it->is_wanted[*counter] = true;
    }
    return it;
}

uint64_t stw_growing_zones(const stw_course *course, const stw_class *class, const stw_topology *topology,
                           const stw_node_set *within)
{
    uint64_t zones = 0;

    STW_EACH_OFFERING (offering, course->scene) {
        stw_model_id model = stw_model_of_offering(course->scene, offering);
        uint32_t zone = topology->domains[model];

        if (stw_count_bits(zones) == topology->domain_count)
            break;
        if (zone != STW_NONE && !(zones & stw_bit(zone)) && (!within || stw_set_has(within, model)) &&
            stw_may_open_for(course, offering, class))
            zones |= stw_bit(zone);
    }
    return zones;
}

/* A bit for each zone in which the set has a node, old or added. */
static uint64_t zones_with_nodes(stw_dealer *it, const stw_topology *topology, const stw_node_set *set)
{
    const stw_simulation *sim = it->course->sim;
    stw_map_value *known = STW_MAP_AT(it->course->arena, &it->surveys, topology, set);
    const uint64_t is_known = stw_bit(STW_FEW_DOMAINS);

    for (size_t word = 0; !(known->number & is_known) && word < stw_words_for(sim->node_count); word++)
        STW_EACH_BIT (node, stw_within(sim, set, word, sim->present[word]), 64 * word)
            if (topology->domains[sim->models[node]] != STW_NONE)
                known->number |= stw_bit(topology->domains[sim->models[node]]);
    known->number |= is_known;
    return known->number & ~is_known;
}

/* The zones in which the class has a node within the set, or could have one. */
static uint64_t open_zones(stw_dealer *it, const stw_class *class, const stw_topology *topology,
                           const stw_node_set *within)
{
    uint64_t zones =
        zones_with_nodes(it, topology, within ? stw_common_models(it->course, class->reach, within) : class->reach);

    return stw_count_bits(zones) == topology->domain_count
               ? zones
               : zones | stw_growing_zones(it->course, class, topology, within);
}

static survey *survey_of(stw_dealer *it, const stw_topology *topology)
{
    const stw_scene *scene = it->course->scene;
    const stw_simulation *sim = it->course->sim;
    stw_map_value *known = STW_MAP_AT(it->course->arena, &it->surveys, topology, 0);

    if (known->pointer)
        return known->pointer;

    survey *found = known->pointer = STW_NEW(it->course->arena, survey, 1);

    for (uint32_t zone = 0; zone < topology->domain_count; zone++)
        found->rate[zone] = DBL_MAX;
    for (stw_node_id node = 0; node < sim->node_count; node++)
        if (stw_is_present(sim, node) && topology->domains[sim->models[node]] != STW_NONE)
            found->room[topology->domains[sim->models[node]]] += stw_free_worth(sim, node);
    STW_EACH_OFFERING (offering, scene) {
        uint32_t zone = topology->domains[stw_model_of_offering(scene, offering)];

        if (zone != STW_NONE && !stw_why_not_open(&it->course->usage, offering))
            found->rate[zone] = STW_MIN(found->rate[zone], stw_rate_of(scene, offering));
    }
    return found;
}

static void divide_by(stw_dealer *it, const stw_class *class, stw_counter_id counter)
{
    const stw_topology *topology = stw_zones_of(it->snapshot, counter);

    STW_EACH (known, it->divisions)
        if (known->topology == topology)
            return;
    if (topology)
        STW_PUSH(it->course->arena, it->divisions, (division){topology, .open = open_zones(it, class, topology, NULL)});
}

static void find_divisions(stw_dealer *it, const stw_class *class)
{
    it->divisions.count = 0;
    STW_EACH (rule, class->constraints->spreads)
        divide_by(it, class, rule->pods);
    STW_EACH (conflict, class->constraints->conflicts)
        divide_by(it, class, conflict->counter);
    STW_EACH (counter, class->constraints->affinity_counters)
        divide_by(it, class, *counter);
    STW_EACH (counter, class->counted_in)
        if (it->is_wanted[*counter])
            divide_by(it, class, *counter);
}

/* Null unless the counter is over this topology. */
static int32_t *counts_of(const stw_dealer *it, stw_counter_id id, const stw_topology *topology)
{
    const stw_counter *counter = &it->snapshot->counters.items[id];

    return counter->topology == topology ? &it->counts.dense[counter->offset] : NULL;
}

/* Those of the zones whose count is at most this. */
static uint64_t at_most(const int32_t *counts, uint64_t zones, int64_t most)
{
    STW_EACH_BIT (zone, zones, 0)
        if (counts[zone] > most)
            zones &= ~stw_bit(zone);
    return zones;
}

static int32_t lowest_of(const int32_t *counts, uint64_t zones)
{
    int32_t lowest = INT32_MAX;

    STW_EACH_BIT (zone, zones, 0)
        lowest = STW_MIN(lowest, counts[zone]);
    return lowest;
}

/* Those of the open zones in which the class's rules let one more pod land. */
static uint64_t allowed_zones(const stw_dealer *it, const stw_class *class, const division *by)
{
    const stw_constraints *constraints = class->constraints;
    uint64_t zones = by->open, all = stw_bit(by->topology->domain_count) - 1;
    const int32_t *counts;

    STW_EACH (rule, constraints->spreads) {
        if ((counts = counts_of(it, rule->pods, by->topology))) {
            uint64_t taking_part = by->open | (all & ~at_most(counts_of(it, rule->nodes, by->topology), all, 0));

            zones =
                at_most(counts, zones, (int64_t)lowest_of(counts, taking_part) + rule->max_skew - rule->counts_itself);
        }
    }
    STW_EACH (conflict, constraints->conflicts)
        STW_EACH_BIT (zone, counts_of(it, conflict->counter, by->topology) ? zones : 0, 0)
            if (stw_conflicts_in_domain(&it->counts, it->snapshot, conflict, (uint32_t)zone))
                zones &= ~stw_bit(zone);
    STW_EACH (counter, constraints->affinity_counters)
        if ((counts = counts_of(it, *counter, by->topology)) &&
            !(constraints->matches_own_affinity && at_most(counts, all, 0) == all))
            zones &= ~at_most(counts, all, 0);
    return zones;
}

/* Whether pods that are dealt later depend on where one of the class lands. */
static bool is_watched(const stw_dealer *it, const stw_class *class, const division *by)
{
    STW_EACH (counter, class->counted_in) {
        const int32_t *counts = counts_of(it, *counter, by->topology);

        if (counts && (it->is_wanted[*counter] ? at_most(counts, by->open, 0) != 0 : it->undealt[*counter] > 0))
            return true;
    }
    return false;
}

/* Narrows the zones to those with the fewest pods: of its spreads, and of the providers that it is one of. */
static uint64_t emptiest_zones(const stw_dealer *it, const stw_class *class, const division *by, uint64_t zones)
{
    const int32_t *counts;

    STW_EACH (rule, class->constraints->spreads)
        if ((counts = counts_of(it, rule->pods, by->topology)))
            zones = at_most(counts, zones, lowest_of(counts, zones));
    STW_EACH (counter, class->counted_in)
        if (it->is_wanted[*counter] && (counts = counts_of(it, *counter, by->topology)))
            zones = at_most(counts, zones, lowest_of(counts, zones));
    return zones;
}

/* The zone with the most room to spare, else the cheapest. `turn` sees to it that none wins every tie. */
static uint32_t best_zone(stw_dealer *it, const stw_class *class, const stw_topology *topology, uint64_t zones,
                          uint32_t turn)
{
    survey *known = survey_of(it, topology);
    double bulk = stw_bulk_of(class->holds), most = 0;
    uint32_t best = STW_NONE;

    for (uint32_t step = 0; step < topology->domain_count; step++) {
        uint32_t zone = (turn + step) % topology->domain_count;
        double appeal = known->room[zone] >= bulk ? known->room[zone] : -known->rate[zone];

        if (zones & stw_bit(zone) && (best == STW_NONE || appeal > most)) {
            best = zone;
            most = appeal;
        }
    }
    known->room[best] -= bulk;
    return best;
}

static uint64_t open_within(stw_dealer *it, const stw_class *class, division *by, const stw_node_set *within)
{
    stw_map_value *known = STW_MAP_AT(it->course->arena, &by->open_within, within, 0);

    if (!known->number)
        known->number = open_zones(it, class, by->topology, within) + 1;
    return known->number - 1;
}

static const stw_node_set *deal_pod(stw_dealer *it, const stw_class *class, uint32_t turn)
{
    static const stw_node_set nowhere;
    const stw_node_set *within = NULL;

    STW_EACH (counter, class->counted_in)
        it->undealt[*counter]--;
    STW_EACH (by, it->divisions) {
        uint64_t open = within ? open_within(it, class, by, within) : by->open;
        uint64_t allowed = allowed_zones(it, class, by) & open;

        if (!allowed)
            return &nowhere;
        if (allowed == open && !is_watched(it, class, by))
            continue;

        uint32_t zone = best_zone(it, class, by->topology, emptiest_zones(it, class, by, allowed), turn);

        STW_EACH (counter, class->counted_in)
            if (counts_of(it, *counter, by->topology))
                counts_of(it, *counter, by->topology)[zone]++;
        within = within ? stw_common_models(it->course, within, by->topology->sets[zone]) : by->topology->sets[zone];
    }
    return within;
}

const stw_node_set *const *stw_deal(stw_dealer *dealer, const stw_batch *batch)
{
    find_divisions(dealer, batch->class);
    if (!dealer->divisions.count)
        return NULL;
    dealer->zones.count = 0;
    for (uint32_t index = 0; index < batch->count; index++)
        STW_PUSH(dealer->course->arena, dealer->zones, deal_pod(dealer, batch->class, batch->pods[0]));
    return dealer->zones.items;
}
