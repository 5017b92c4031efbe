/* The floor is a solution of the dual of a linear program. Each offering's price is split over its room; a pod's value
 * is its least cost on any offering that could run it; so no node holds pods of more value than its price. Daemon and
 * mirror pods come with their nodes, and count as room that is not there. Whatever else could only raise the cost is
 * left out. */
#include "planners/answers/floor.h"

#include <float.h>
#include <math.h>

#include "kernel/base/rank.h"
#include "planners/binpack/pricing.h"
#include "planners/tuning.h"

/* Covers the rounding of floats, which are used throughout. */
#define SAFETY (1 - 1e-5)

typedef struct {
    const stw_node_set *reach;
    stw_extent size;
    double count, value;
    stw_offering_id stray_in; /* an offering that they run on although their filters forbid it, if any */
    bool is_on_free_node;     /* they run on a node in no group, although their filters forbid it */
} cargo;

typedef struct {
    const stw_course *course;
    const stw_scene *scene;
    stw_arena *arena;
    stw_axes axes;
    stw_tariff *tariffs; /* by offering */
    stw_extent free_room;
    STW_LIST(cargo) cargoes;
    stw_map territories;
    uint64_t *comes_with_node; /* a bit for each pod */
    stw_pod_ids strays;
} bounding;

/* What is asked of each pod's class, in little enough memory to stay in the cache. */
typedef struct {
    const stw_node_set *reach;
    uint32_t running;
    bool comes_with_node;
} headcount;

/* Returns one batch, with only its count, for each class of the pods that run. A pod that runs on a node outside its
 * class's reach is listed in `strays` instead, and one that comes with its node is only marked. */
static stw_batches running_pods(bounding *it)
{
    const stw_simulation *sim = it->course->sim;
    const stw_snapshot *snapshot = sim->snapshot;
    headcount *heads = STW_NEW(it->arena, headcount, snapshot->classes.count);
    stw_batches batches = {0};

    it->comes_with_node = STW_NEW(it->arena, uint64_t, stw_words_for(snapshot->census->pod_count));
    for (stw_class_id id = 0; id < snapshot->classes.count; id++) {
        heads[id].reach = snapshot->classes.items[id].reach;
        heads[id].comes_with_node = stw_class_has(&snapshot->classes.items[id], STW_POD_DAEMON | STW_POD_MIRROR);
    }
    for (stw_pod_id pod = 0; pod < snapshot->census->pod_count; pod++) {
        headcount *head = &heads[snapshot->class_ids[pod]];

        if (head->comes_with_node)
            stw_set_bit(it->comes_with_node, pod);
        else if (sim->nodes[pod] != STW_NONE && stw_set_has(head->reach, sim->models[sim->nodes[pod]]))
            head->running++;
        else if (sim->nodes[pod] != STW_NONE)
            STW_PUSH(it->arena, it->strays, pod);
    }
    STW_RESERVE(it->arena, batches, snapshot->classes.count);
    for (stw_class_id id = 0; id < snapshot->classes.count; id++)
        if (heads[id].running)
            STW_PUSH(it->arena, batches,
                     (stw_batch){.class = &snapshot->classes.items[id], .count = heads[id].running});
    return batches;
}

/* What the node's pods need beyond what it has. A column of devices has what they hold, which may be less. */
static int64_t excess_on(const stw_simulation *sim, stw_node_id node, uint32_t column)
{
    int64_t excess = -sim->snapshot->allocatable[column][sim->models[node]];

    if (column < sim->snapshot->first_device_column)
        return STW_MAX(-sim->free[column][node], 0);
    STW_EACH_POD_ON (pod, sim, node)
        excess += stw_demand_for(stw_class_of(sim->snapshot, pod)->holds, column);
    return STW_MAX(excess, 0);
}

/* By node of the census. */
static const stw_extent *measure_daemons(const bounding *it)
{
    const stw_simulation *sim = it->course->sim;
    const stw_census *census = it->scene->census;
    stw_extent *daemons = STW_NEW(it->arena, stw_extent, census->node_count);

    for (size_t word = 0; word < stw_words_for(census->pod_count); word++) {
        STW_EACH_BIT (pod, it->comes_with_node[word], 64 * word) {
            stw_node_id home = census->homes[pod];

            if (home == STW_NONE || (sim->nodes[pod] != home && stw_is_present(sim, home)))
                continue;

            stw_extent size = stw_extent_of(&it->axes, stw_class_of(sim->snapshot, (stw_pod_id)pod)->holds);

            for (int axis = 0; axis < STW_AXES; axis++)
                daemons[home].on[axis] += size.on[axis] * (float)SAFETY;
        }
    }
    return daemons;
}

/* Each node's room for the pods that count: its allocatable, or more if it is overcommitted, less its daemons. */
static void measure_nodes(bounding *it)
{
    const stw_simulation *sim = it->course->sim;
    const stw_snapshot *snapshot = sim->snapshot;
    const stw_census *census = snapshot->census;
    const stw_extent *daemons = measure_daemons(it);

    for (int axis = 0; axis < STW_AXES; axis++) {
        uint32_t column = stw_column_of_axis(&it->axes, axis);

        if (column == STW_NONE)
            continue;
        STW_EACH_OFFERING (offering, it->scene)
            it->tariffs[offering.index].room.on[axis] =
                stw_in_units(&it->axes, axis, stw_fresh_room(it->scene, offering, column));
        for (stw_node_id node = 0; node < sim->node_count; node++) {
            stw_offering_id offering = stw_offering_of_model(it->scene, sim->models[node]);
            int64_t excess = stw_is_present(sim, node) ? excess_on(sim, node, column) : 0;
            int64_t whole = node < census->node_count ? snapshot->allocatable[column][node]
                                                      : stw_fresh_room(it->scene, offering, column);
            float room = stw_in_units(&it->axes, axis, whole + excess) * (float)(2 - SAFETY) -
                         (node < census->node_count ? daemons[node].on[axis] : 0);

            if (!stw_is_offering(offering))
                it->free_room.on[axis] += STW_MAX(room, 0);
            else
                it->tariffs[offering.index].room.on[axis] = STW_MAX(it->tariffs[offering.index].room.on[axis], room);
        }
    }
}

static void list_cargoes(bounding *it, const stw_batches *batches)
{
    const stw_simulation *sim = it->course->sim;
    stw_map positions = {0};

    STW_EACH (batch, *batches) {
        stw_map_value *position = STW_MAP_AT(it->arena, &positions, batch->class->reach, batch->class->holds);

        if (!position->number) {
            STW_PUSH(it->arena, it->cargoes,
                     (cargo){batch->class->reach, stw_extent_of(&it->axes, batch->class->holds),
                             .stray_in = STW_NO_OFFERING});
            position->number = it->cargoes.count;
        }
        it->cargoes.items[position->number - 1].count += batch->count;
    }
    STW_EACH (pod, it->strays) {
        const stw_class *class = stw_class_of(sim->snapshot, *pod);
        stw_offering_id offering = stw_offering_of_model(it->scene, sim->models[sim->nodes[*pod]]);

        STW_PUSH(
            it->arena, it->cargoes,
            (cargo){class->reach, stw_extent_of(&it->axes, class->holds), 1, 0, offering, !stw_is_offering(offering)});
    }
}

typedef struct {
    stw_numbers tariffs;
    bool has_free_nodes;
} territory;

static const territory *territory_of(bounding *it, const stw_node_set *reach)
{
    stw_map_value *known = STW_MAP_AT(it->arena, &it->territories, reach, 0);

    if (known->pointer)
        return known->pointer;

    territory *found = known->pointer = STW_NEW(it->arena, territory, 1);
    uint64_t *seen = STW_NEW(it->arena, uint64_t, stw_words_for(stw_offering_count(it->scene)));

    for (size_t word = reach->first; word < reach->end; word++) {
        STW_EACH_BIT (model, stw_set_word(reach, word), 64 * word) {
            stw_offering_id offering = stw_offering_of_model(it->scene, (stw_model_id)model);

            found->has_free_nodes |= !stw_is_offering(offering);
            if (stw_is_offering(offering) && !stw_has_bit(seen, offering.index)) {
                stw_set_bit(seen, offering.index);
                STW_PUSH(it->arena, found->tariffs, offering.index);
            }
        }
    }
    return found;
}

/* The search needs no exactness, so it sees pods of one reach and about one size as one good. */
static void find_prices(bounding *it)
{
    STW_LIST(stw_good) goods = {0};
    stw_map positions = {0};

    STW_EACH (each, it->cargoes) {
        stw_map_value *position =
            STW_MAP_AT(it->arena, &positions, each->reach, stw_cell_of(&each->size, STW_FLOOR_PRECISION));

        if (!goods.count || !position->number) {
            stw_good good = {0};

            STW_EACH (index, territory_of(it, each->reach)->tariffs)
                if (stw_is_within(&each->size, &it->tariffs[*index].room))
                    STW_PUSH(it->arena, good.tariffs, *index);
            STW_PUSH(it->arena, goods, good);
            position->number = goods.count;
        }

        stw_good *good = &goods.items[position->number - 1];

        good->count += (float)each->count;
        for (int axis = 0; axis < STW_AXES; axis++)
            good->size.on[axis] += (each->size.on[axis] - good->size.on[axis]) * (float)each->count / good->count;
    }
    stw_split_prices(it->arena, it->tariffs, stw_offering_count(it->scene), goods.items, goods.count,
                     STW_FLOOR_PRICING_ROUNDS);
}

static double value_of(bounding *it, const cargo *pods)
{
    float least =
        stw_is_offering(pods->stray_in) ? stw_dot(&it->tariffs[pods->stray_in.index].rates, &pods->size) : FLT_MAX;

    STW_EACH (index, territory_of(it, pods->reach)->tariffs)
        if (stw_is_within(&pods->size, &it->tariffs[*index].room))
            least = STW_MIN(least, stw_dot(&it->tariffs[*index].rates, &pods->size));
    return least == FLT_MAX ? 0 : least;
}

/* The most value that the free nodes could hold if one axis were their only limit. */
static double free_value_by(bounding *it, int axis)
{
    stw_ranking by_density = {0};
    double room = it->free_room.on[axis] / SAFETY, value = 0;

    for (uint32_t index = 0; index < it->cargoes.count; index++) {
        const cargo *each = &it->cargoes.items[index];

        if (each->value > 0 && (each->is_on_free_node || territory_of(it, each->reach)->has_free_nodes))
            STW_PUSH(it->arena, by_density, (stw_ranked){stw_rising(each->size.on[axis] / each->value), index});
    }
    stw_rank(it->arena, &by_density);
    STW_EACH (ranked, by_density) {
        const cargo *each = &it->cargoes.items[ranked->id];
        double count = each->count * each->size.on[axis] <= room ? each->count : room / each->size.on[axis];

        value += count * each->value;
        room = STW_MAX(room - count * each->size.on[axis], 0);
    }
    return value;
}

double stw_cost_floor(stw_arena *arena, const stw_course *course)
{
    const stw_scene *scene = course->scene;
    bounding it = {course, scene, arena, .tariffs = STW_NEW(arena, stw_tariff, stw_offering_count(scene))};
    double sum = 0, free_value = INFINITY;

    STW_EACH_OFFERING (id, scene) {
        const stw_offering *offering = stw_offering_at(scene, id);
        bool counts = offering->has_template || offering->size;

        if (counts && isnan(offering->price))
            return NAN;
        it.tariffs[id.index].price = counts ? (float)offering->price : 0;
    }
    if (isnan(stw_cost_before(scene)))
        return NAN;

    stw_batches batches = running_pods(&it);

    it.axes = stw_choose_axes(it.arena, scene->snapshot, &batches);
    measure_nodes(&it);
    list_cargoes(&it, &batches);
    find_prices(&it);
    STW_EACH (each, it.cargoes) {
        each->value = value_of(&it, each);
        sum += each->count * each->value;
    }
    for (int axis = 0; axis < STW_AXES; axis++) {
        double by_axis = free_value_by(&it, axis);

        free_value = STW_MIN(free_value, by_axis);
    }
    return STW_MAX(floor((sum * SAFETY - free_value / SAFETY) * 1000) / 1000, 0);
}
