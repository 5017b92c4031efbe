#include "kernel/search/sieve.h"

#include "kernel/filters/filter.h"

static void add_mesh(stw_sieve *sieve, stw_mesh mesh)
{
    if (sieve->mesh_count < STW_MOST_MESHES)
        sieve->meshes[sieve->mesh_count++] = mesh;
}

static void bar(stw_sieve *sieve, const stw_node_set *zone)
{
    if (sieve->barred_count < STW_MOST_BARRED)
        sieve->barred[sieve->barred_count++] = zone;
}

/* Bars the zones whose count is outside these bounds. Returns false if that leaves none. */
static bool bar_zones(stw_sieve *sieve, const stw_simulation *sim, stw_counter_id id, int64_t least, int64_t most)
{
    const stw_topology *topology = sim->snapshot->counters.items[id].topology;
    bool leaves_one = false;

    for (uint32_t domain = 0; domain < topology->domain_count; domain++) {
        int32_t count = stw_count_in_domain(&sim->counts, sim->snapshot, id, domain);

        if (count >= least && count <= most)
            leaves_one = true;
        else
            bar(sieve, topology->sets[domain]);
    }
    return leaves_one;
}

static bool heed_spread(stw_sieve *sieve, const stw_simulation *sim, const stw_spread_rule *rule)
{
    const stw_counter *counter = &sim->snapshot->counters.items[rule->pods];

    if (counter->counting != STW_COUNTED_DENSELY && !counter->is_mapped)
        return true;

    int64_t most = stw_most_before_skew(sim, rule);

    if (!counter->is_mapped)
        return bar_zones(sieve, sim, rule->pods, 0, most);
    if (most < INT32_MAX)
        add_mesh(sieve, (stw_mesh){rule->pods, (int32_t)most + 1, .is_wanted = false});
    return most >= 0;
}

static bool heed_conflict(stw_sieve *sieve, const stw_simulation *sim, const stw_conflict *conflict)
{
    const stw_counter *counter = &sim->snapshot->counters.items[conflict->counter];

    if (counter->is_mapped)
        add_mesh(sieve, (stw_mesh){conflict->counter, 1, .unless = conflict->exempt});
    if (counter->counting != STW_COUNTED_DENSELY)
        return true;

    bool leaves_one = !counter->topology->is_complete;

    for (uint32_t domain = 0; domain < counter->topology->domain_count; domain++) {
        if (stw_conflicts_in_domain(&sim->counts, sim->snapshot, conflict, domain))
            bar(sieve, counter->topology->sets[domain]);
        else
            leaves_one = true;
    }
    return leaves_one;
}

/* A list in the making. */
typedef struct {
    stw_sieve *sieve;
    const stw_snapshot *snapshot;
    stw_node_id first, end;
    size_t met; /* the nodes outside the area too, since they take as long */
} listing;

static bool list_node(listing *it, stw_node_id node)
{
    if (++it->met > STW_MOST_LISTED)
        return false;
    if (node >= it->first && node < it->end)
        it->sieve->listed[it->sieve->listed_count++] = node;
    return true;
}

/* Returns false if the list is too short for the domain's nodes. */
static bool list_domain(listing *it, const stw_topology *topology, uint32_t domain)
{
    if (domain >= topology->domain_count)
        return list_node(it, domain - topology->domain_count);
    for (stw_model_id model = topology->first_model[domain]; model != STW_NONE; model = topology->next_model[model]) {
        if (model >= it->snapshot->node_count) /* any added node may be of this template */
            it->end = STW_MIN(it->end, (stw_node_id)it->snapshot->node_count);
        else if (!list_node(it, model))
            return false;
    }
    return true;
}

static bool is_first_on_roll(const uint32_t *roll, const uint32_t *place)
{
    while (*roll != *place)
        roll++;
    return roll == place;
}

/* Lists the nodes of the domains on a counter's roll, if they are few. */
static void list_roll(listing it, const stw_counts *counts, const stw_counter *counter)
{
    stw_sieve *sieve = it.sieve;
    const uint32_t *roll = &counts->rolls[counter->offset];

    sieve->listed_count = 0;
    for (const uint32_t *place = roll; place < roll + counter->most_pods; place++)
        if (*place && (!counter->topology->is_shared || is_first_on_roll(roll, place)) &&
            !list_domain(&it, counter->topology, *place - 1))
            return;
    stw_sort(sieve->listed, sieve->listed_count, sizeof *sieve->listed, stw_by_id);
    while (sieve->listed_count && sieve->listed[sieve->listed_count - 1] >= it.end)
        sieve->listed_count--;
    sieve->listed_end = it.end;
}

static bool heed_affinity(stw_sieve *sieve, const stw_simulation *sim, stw_counter_id id, stw_node_id first,
                          stw_node_id end)
{
    const stw_counter *counter = &sim->snapshot->counters.items[id];

    if (!sim->counts.occupied[id])
        return false;
    if (counter->counting == STW_COUNTED_DENSELY)
        return bar_zones(sieve, sim, id, 1, INT32_MAX);
    if (counter->counting == STW_COUNTED_BY_ROLL && !sieve->listed_end)
        list_roll((listing){sieve, sim->snapshot, first, .end = end}, &sim->counts, counter);
    else if (counter->is_mapped)
        add_mesh(sieve, (stw_mesh){id, 1, .is_wanted = true});
    return true;
}

bool stw_make_sieve(stw_sieve *sieve, const stw_simulation *sim, const stw_class *class, stw_node_id first,
                    stw_node_id end)
{
    const stw_constraints *constraints = class->constraints;

    sieve->barred_count = sieve->mesh_count = sieve->listed_count = sieve->listed_passed = sieve->listed_end = 0;
    if (!class->filters || first >= end)
        return first < end;
    if (class->filters & stw_bit(STW_POD_AFFINITY) && !stw_is_first_of_its_kind(sim, constraints))
        STW_EACH (counter, constraints->affinity_counters)
            if (!heed_affinity(sieve, sim, *counter, first, end))
                return false;
    if (class->filters & stw_bit(STW_TOPOLOGY_SPREAD))
        STW_EACH (rule, constraints->spreads)
            if (!heed_spread(sieve, sim, rule))
                return false;
    STW_EACH (conflict, constraints->conflicts)
        if (sim->counts.occupied[conflict->counter] && !heed_conflict(sieve, sim, conflict))
            return false;
    return true;
}

static uint64_t listed_in(const stw_sieve *sieve, size_t word)
{
    uint64_t nodes = word == sieve->listed_end / 64 ? ~(stw_bit(sieve->listed_end) - 1) : 0;

    for (size_t index = sieve->listed_passed; index < sieve->listed_count && sieve->listed[index] / 64 <= word; index++)
        nodes |= sieve->listed[index] / 64 == word ? stw_bit(sieve->listed[index]) : 0;
    return nodes;
}

uint64_t stw_sift(const stw_sieve *sieve, const stw_simulation *sim, size_t word, uint64_t nodes)
{
    if (64 * word < sieve->listed_end)
        nodes &= listed_in(sieve, word);
    for (const stw_mesh *mesh = sieve->meshes; nodes && mesh < sieve->meshes + sieve->mesh_count; mesh++) {
        uint64_t counted = stw_nodes_counting(&sim->counts, mesh->counter, mesh->least, word);

        if (mesh->unless)
            STW_EACH (part, *mesh->unless)
                if (sim->counts.totals[*part].words & stw_bit(word))
                    counted &= ~stw_nodes_counting(&sim->counts, *part, 1, word);
        nodes &= mesh->is_wanted ? counted : ~counted;
    }
    for (size_t index = 0; nodes && index < sieve->barred_count; index++)
        nodes &= ~stw_within(sim, sieve->barred[index], word, nodes);
    return nodes;
}
