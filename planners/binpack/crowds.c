#include "planners/binpack/crowds.h"

#include <math.h>

#include "kernel/base/rank.h"
#include "planners/tuning.h"

static void note_shared_nodes(stw_crowds *it, stw_model_id model)
{
    const stw_shelf *shelves = it->stock->shelves.items;
    size_t count = it->stock->shelves.count;

    for (size_t shelf = 0; shelf < count; shelf++)
        for (size_t other = 0; other < count && stw_shelf_allows(&shelves[shelf], model); other++)
            it->shares_nodes[shelf * count + other] |= stw_shelf_allows(&shelves[other], model);
}

static size_t shelf_of(const stw_crowds *it, const stw_item *item)
{
    return it->stock->buckets.items[item->bucket].shelf;
}

static void gather_crowds(stw_crowds *it)
{
    stw_arena *arena = it->stock->arena;
    stw_crowd *found = STW_NEW(arena, stw_crowd, it->stock->items.count + 1); /* from 1 */
    stw_map numbers = {0};
    stw_ranking ranking = {0};

    STW_EACH (item, it->stock->items) {
        if (item->ration.counter == STW_NONE)
            continue;

        stw_map_value *known = STW_MAP_AT(arena, &numbers, item->ration.counter, 0);

        known->number = known->number ? known->number : numbers.count;
        STW_PUSH(arena, found[known->number].items, item);
        found[known->number].nodes += (double)item->lot->count / item->ration.pods;
    }
    for (uint32_t number = 1; number <= numbers.count; number++)
        if (found[number].nodes > 1)
            STW_PUSH(arena, ranking, (stw_ranked){stw_falling(found[number].nodes), number});
    stw_rank(arena, &ranking);
    STW_EACH (each, ranking) {
        stw_crowd *crowd = &found[each->id];
        size_t shelf = shelf_of(it, crowd->items.items[0]);

        crowd->shelf = shelf == shelf_of(it, crowd->items.items[crowd->items.count - 1]) ? (uint32_t)shelf : STW_NONE;
        it->item_count += crowd->items.count;
        STW_PUSH(arena, it->list, *crowd);
    }
}

stw_crowds stw_find_crowds(stw_stock *stock, const stw_scene *scene, bool may_open)
{
    size_t count = stock->shelves.count;
    stw_crowds it = {stock, may_open, .shares_nodes = STW_NEW(stock->arena, bool, count *count),
                     STW_NEW(stock->arena, double, count), STW_NEW(stock->arena, double, count)};

    gather_crowds(&it);
    if (may_open && it.list.count)
        STW_EACH_OFFERING (offering, scene)
            note_shared_nodes(&it, stw_model_of_offering(scene, offering));
    return it;
}

void stw_count_bin(stw_crowds *crowds, stw_model_id model, int change)
{
    for (size_t shelf = 0; !crowds->may_open && crowds->list.count && shelf < crowds->stock->shelves.count; shelf++)
        crowds->bins_left[shelf] += stw_shelf_allows(&crowds->stock->shelves.items[shelf], model) * change;
}

/* How many more nodes a shelf's pods will have to choose from. */
static double horizon_of(const stw_crowds *it, size_t shelf)
{
    size_t count = it->stock->shelves.count;
    double nodes = 0;

    if (!it->may_open)
        return it->bins_left[shelf];
    for (size_t other = 0; other < count; other++)
        nodes += it->shares_nodes[shelf * count + other] ? it->stock->shelves.items[other].nodes_left : 0;
    return nodes;
}

/* Lists one item for each shelf on which the crowd is urgent. Returns the nodes that its pods still need. */
static double list_urgent(stw_crowds *it, const stw_crowd *crowd)
{
    stw_item *const *end = crowd->items.items + crowd->items.count;
    double in_all = 0;

    for (stw_item *const *item = crowd->items.items; item < end;) {
        size_t shelf = shelf_of(it, *item);
        stw_item *fullest = *item;
        double nodes = 0;

        for (; item < end && shelf_of(it, *item) == shelf; item++) {
            nodes += (double)(*item)->left / (*item)->ration.pods;
            fullest = (*item)->left > fullest->left ? *item : fullest;
        }
        if (nodes > STW_URGENT_SHARE * it->horizons[shelf] && it->urgent.count < STW_MOST_URGENT_CLASSES)
            STW_PUSH(it->stock->arena, it->urgent, fullest);
        in_all += nodes;
    }
    return in_all;
}

static bool shares_nodes_with(const stw_crowds *it, const stw_crowd *crowd, size_t shelf)
{
    STW_EACH (item, crowd->items)
        if ((*item)->left && it->shares_nodes[shelf_of(it, *item) * it->stock->shelves.count + shelf])
            return true;
    return false;
}

static void weigh_pressure(stw_crowds *it, const stw_crowd *greatest, double nodes)
{
    double horizon = 0, value = 0;

    for (size_t shelf = 0; greatest && it->may_open && shelf < it->stock->shelves.count; shelf++) {
        if (shares_nodes_with(it, greatest, shelf)) {
            horizon += it->stock->shelves.items[shelf].nodes_left;
            value += it->stock->shelves.items[shelf].value_left;
        }
    }
    it->pressing = value > 0 && nodes > horizon ? greatest : NULL;
    it->fair_value = it->pressing ? value / nodes : 0;
}

static void renew(stw_crowds *it)
{
    const stw_crowd *greatest = NULL;
    double most = 1;

    if (it->lasts || !it->list.count)
        return;
    it->urgent.count = 0;
    for (size_t shelf = 0; shelf < it->stock->shelves.count; shelf++)
        it->horizons[shelf] = horizon_of(it, shelf);
    STW_EACH (crowd, it->list) {
        if (crowd->nodes <= most && crowd->shelf != STW_NONE &&
            crowd->nodes <= STW_URGENT_SHARE * it->horizons[crowd->shelf])
            continue;

        double nodes = list_urgent(it, crowd);

        greatest = nodes > most ? crowd : greatest;
        most = STW_MAX(most, nodes);
    }
    weigh_pressure(it, greatest, most);
    it->lasts = STW_URGENT_LIST_NODES + it->item_count / STW_CLASSES_PER_FURTHER_NODE;
}

/* Whether an item is shaped enough like an old node's room not to strand the rest of it. */
static bool suits(const stw_bin *bin, const stw_item *item)
{
    double by_cpu = (double)item->needs[STW_CPU] * (double)bin->room[STW_MEMORY];
    double by_memory = (double)item->needs[STW_MEMORY] * (double)bin->room[STW_CPU];

    return item->needs[STW_CPU] <= bin->room[STW_CPU] && item->needs[STW_MEMORY] <= bin->room[STW_MEMORY] &&
           (bin->node == STW_NONE ||
            (by_cpu <= STW_GREATEST_MISMATCH * by_memory && by_memory <= STW_GREATEST_MISMATCH * by_cpu));
}

void stw_seat_crowds(stw_crowds *crowds, stw_bin *bin)
{
    renew(crowds);
    STW_EACH (item, crowds->urgent)
        for (uint32_t pod = 0; pod < (*item)->ration.pods && suits(bin, *item) && stw_bin_try(bin, *item, 1); pod++)
            continue;
}

double stw_useful_value(stw_crowds *crowds, stw_model_id model)
{
    renew(crowds);
    if (crowds->pressing)
        STW_EACH (item, crowds->pressing->items)
            if ((*item)->left && stw_shelf_allows(stw_shelf_of(crowds->stock, *item), model))
                return crowds->fair_value;
    return INFINITY;
}
