#include "planners/up/levels.h"

#include <math.h>

#include "kernel/base/rank.h"
#include "kernel/filters/filter.h"
#include "planners/binpack/zones.h"
#include "planners/tuning.h"
#include "planners/up/settle.h"

typedef struct {
    double cpu, memory, slots;
} load;

typedef struct {
    stw_batch *batch;
    const stw_spread_rule *rule;
    double pace, credit; /* the pods that it places in a turn, and the part of one that it is owed */
} spreader;

typedef struct {
    stw_course *course;
    STW_LIST(spreader) spreaders;
    load others;           /* of the pods that are left to the packer */
    double expected_nodes; /* the fewest further ones that would hold all the pods */
    stw_ranking offerings; /* the best for the spreaders first */
    size_t pods, pods_when_ranked;
} leveller;

static void add_load(load *sum, const stw_batch *batch)
{
    sum->cpu += (double)batch->class->holds->cpu * batch->count;
    sum->memory += (double)batch->class->holds->memory * batch->count;
    sum->slots += (double)stw_demand_for(batch->class->holds, STW_POD_SLOTS) * batch->count;
}

static load room_of(const stw_scene *scene, stw_offering_id offering)
{
    return (load){(double)STW_MAX(stw_fresh_room(scene, offering, STW_CPU), 1),
                  (double)STW_MAX(stw_fresh_room(scene, offering, STW_MEMORY), 1),
                  (double)STW_MAX(stw_fresh_room(scene, offering, STW_POD_SLOTS), 1)};
}

static double nodes_for(load wanted, load room)
{
    return STW_MAX(STW_MAX(wanted.cpu / room.cpu, wanted.memory / room.memory), wanted.slots / room.slots);
}

static double expect_nodes(const stw_course *course, const stw_batches *batches)
{
    const stw_simulation *sim = course->sim;
    load wanted = {0};
    double nodes = INFINITY;

    STW_EACH (batch, *batches)
        add_load(&wanted, batch);
    for (stw_node_id node = 0; node < sim->node_count; node++) {
        if (stw_is_present(sim, node)) {
            wanted.cpu -= (double)STW_MAX(sim->free[STW_CPU][node], 0);
            wanted.memory -= (double)STW_MAX(sim->free[STW_MEMORY][node], 0);
            wanted.slots -= (double)STW_MAX(sim->free[STW_POD_SLOTS][node], 0);
        }
    }
    STW_EACH_OFFERING (offering, course->scene)
        nodes = STW_MIN(nodes, nodes_for(wanted, room_of(course->scene, offering)));
    return nodes < INFINITY ? STW_MAX(nodes, 0) : 0;
}

/* The class's tightest spread over hosts, or null. */
static const stw_spread_rule *spread_over_hosts(const stw_snapshot *snapshot, const stw_class *class)
{
    const stw_spread_rule *tightest = NULL;

    STW_EACH (rule, class->constraints->spreads)
        if (rule->counts_itself && stw_is_by_node(snapshot, rule->pods) &&
            (!tightest || rule->max_skew < tightest->max_skew))
            tightest = rule;
    return tightest;
}

/* How many of its pods a new node could take. Where no node takes part yet, the first sets the level. */
static double most_on_a_new_node(const stw_simulation *sim, const stw_spread_rule *rule)
{
    return sim->counts.occupied[rule->nodes] || rule->min_domains > 1 ? (double)stw_most_before_skew(sim, rule) + 1
                                                                      : INFINITY;
}

static bool is_above_zero(const stw_simulation *sim, const stw_spread_rule *rule)
{
    return sim->counts.occupied[rule->nodes] && stw_most_before_skew(sim, rule) >= rule->max_skew;
}

/* Whether a level of zero would leave the pods too few places among so many nodes. */
static bool outnumbers(const spreader *each, double nodes)
{
    return each->batch->count > STW_CROWDED_SHARE * nodes * each->rule->max_skew;
}

/* What all the pods would cost if the spreaders got nodes of this offering, and the others filled what those leave. */
static double cost_with(const leveller *it, stw_offering_id offering, double least_rate)
{
    const stw_scene *scene = it->course->scene;
    load room = room_of(scene, offering), own = {0};
    double nodes = 1;

    STW_EACH (each, it->spreaders) {
        double most = stw_could_take(scene, offering, each->batch->class)
                          ? most_on_a_new_node(it->course->sim, each->rule)
                          : each->rule->max_skew;

        add_load(&own, each->batch);
        nodes = STW_MAX(nodes, each->batch->count / most);
    }
    nodes = STW_MAX(nodes, nodes_for(own, room));

    double cpu = STW_MAX(own.cpu + it->others.cpu - nodes * room.cpu, 0);
    double memory = STW_MAX(own.memory + it->others.memory - nodes * room.memory, 0);

    return nodes * stw_offering_at(scene, offering)->weight +
           least_rate * (cpu * stw_worth(1, 0, 0) + memory * stw_worth(0, 1, 0));
}

static void rank_offerings(leveller *it)
{
    const stw_scene *scene = it->course->scene;
    double least_rate = INFINITY;

    it->offerings.count = 0;
    it->pods_when_ranked = it->pods;
    STW_EACH_OFFERING (offering, scene) {
        if (!stw_why_not_open(&it->course->usage, offering)) {
            least_rate = STW_MIN(least_rate, stw_rate_of(scene, offering));
            STW_PUSH(it->course->arena, it->offerings, (stw_ranked){.id = offering.index});
        }
    }
    STW_EACH (each, it->offerings)
        each->key = stw_rising(cost_with(it, (stw_offering_id){each->id}, least_rate));
    stw_rank(it->course->arena, &it->offerings);
}

/* Whether each host that has none of the pods is among the newest, and has room for one. Such a node waits only for its
 * zone's turn, and the level will rise again. */
static bool may_rise(const stw_simulation *sim, const spreader *each)
{
    int64_t bare = (int64_t)sim->counts.occupied[each->rule->nodes] - sim->counts.occupied[each->rule->pods];
    stw_class unconstrained = stw_without_constraints(each->batch->class);
    size_t first = sim->node_count - STW_MIN(sim->node_count - sim->snapshot->node_count, STW_FEW_DOMAINS);

    for (stw_node_id node = (stw_node_id)first; bare > 0 && node < sim->node_count; node++)
        bare -= !stw_count_at(sim, each->rule->pods, node) && stw_fits(sim, &unconstrained, node);
    return bare <= 0;
}

/* Whether the offering's zone would be a new one to a spread of the class. */
static bool brings_a_zone(const stw_course *course, const stw_class *class, stw_offering_id offering)
{
    const stw_snapshot *snapshot = course->scene->snapshot;

    STW_EACH (rule, class->constraints->spreads) {
        const stw_topology *zones = stw_zones_of(snapshot, rule->nodes);

        if (zones && !stw_count_in_domain(&course->sim->counts, snapshot, rule->nodes,
                                          zones->domains[stw_model_of_offering(course->scene, offering)]))
            return true;
    }
    return false;
}

static bool add_best_node(leveller *it, stw_batch *batch, bool must_bring_a_zone)
{
    STW_EACH (each, it->offerings) {
        stw_offering_id offering = {each->id};
        stw_node_id node = !must_bring_a_zone || brings_a_zone(it->course, batch->class, offering)
                               ? stw_open_for(it->course, offering, batch->class)
                               : STW_NONE;

        if (node != STW_NONE) {
            stw_place_next(it->course, batch, node);
            it->expected_nodes--;
            return true;
        }
    }
    return false;
}

/* Adds a node for the spreader's next pod, unless the packer would do as well. As with the packer, pods that are to be
 * spread over zones get nodes in each. */
static bool add_node(leveller *it, const spreader *each)
{
    if (!outnumbers(each, it->expected_nodes) || !may_rise(it->course->sim, each))
        return false;
    if (!it->pods_when_ranked || (double)it->pods < STW_RANKING_LASTS * (double)it->pods_when_ranked)
        rank_offerings(it);
    return (each->batch->class->constraints->spreads.count > 1 && add_best_node(it, each->batch, true)) ||
           add_best_node(it, each->batch, false);
}

/* Returns false once the spreader is done, or left to the packer. */
static bool take_turn(leveller *it, spreader *each, bool has_prepaid)
{
    for (each->credit += each->pace; each->credit >= 1 && each->batch->count; each->credit--, it->pods--) {
        stw_batch one = *each->batch;

        one.count = 1;
        if (stw_settle_batch(it->course, &one, has_prepaid))
            stw_take(each->batch);
        else if (!add_node(it, each))
            return false;
    }
    return each->batch->count;
}

static void find_spreaders(leveller *it, stw_batches *batches)
{
    const stw_simulation *sim = it->course->sim;
    uint32_t most = 0;

    STW_EACH (batch, *batches) {
        spreader each = {batch, .rule = spread_over_hosts(sim->snapshot, batch->class)};

        if (each.rule && it->expected_nodes < 0)
            it->expected_nodes = expect_nodes(it->course, batches);
        if (each.rule && (is_above_zero(sim, each.rule) ||
                          outnumbers(&each, sim->counts.occupied[each.rule->nodes] + it->expected_nodes))) {
            STW_PUSH(it->course->arena, it->spreaders, each);
            it->pods += batch->count;
            most = STW_MAX(most, batch->count);
        } else {
            add_load(&it->others, batch);
        }
    }
    STW_EACH (each, it->spreaders) {
        each->pace = (double)each->batch->count / most;
        each->credit = 1 - each->pace;
    }
}

void stw_raise_levels(stw_course *course, stw_batches *batches)
{
    leveller it = {course, .expected_nodes = -1};
    bool has_prepaid = stw_has_prepaid(course);

    find_spreaders(&it, batches);
    while (it.spreaders.count) {
        size_t kept = 0;

        STW_EACH (each, it.spreaders) {
            if (take_turn(&it, each, has_prepaid)) {
                it.spreaders.items[kept++] = *each;
            } else {
                add_load(&it.others, each->batch);
                it.pods -= each->batch->count;
            }
        }
        it.spreaders.count = kept;
    }
    stw_compact(batches);
}
