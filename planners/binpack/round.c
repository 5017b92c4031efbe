#include "planners/binpack/round.h"

#include "planners/tuning.h"

static void note_shared_nodes(stw_packer *it, stw_model_id model)
{
    const stw_shelf *shelves = it->stock.shelves.items;
    size_t count = it->stock.shelves.count;

    for (size_t shelf = 0; shelf < count; shelf++)
        for (size_t other = 0; other < count && stw_shelf_allows(&shelves[shelf], model); other++)
            it->shares_nodes[shelf * count + other] |= stw_shelf_allows(&shelves[other], model);
}

void stw_find_solitary(stw_packer *it)
{
    size_t count = it->stock.shelves.count;
    stw_ranking ranking = {0};

    for (uint32_t index = 0; index < it->stock.items.count; index++) {
        const stw_item *item = &it->stock.items.items[index];

        if (item->is_solitary && item->lot->count > 1)
            STW_PUSH(it->arena, ranking, (stw_ranked){stw_falling(item->lot->count), index});
    }
    stw_rank(it->arena, &ranking);
    STW_EACH (each, ranking)
        STW_PUSH(it->arena, it->solitary, &it->stock.items.items[each->id]);
    it->horizons = STW_NEW(it->arena, double, count);
    it->bins_left = STW_NEW(it->arena, double, count);
    it->shares_nodes = STW_NEW(it->arena, bool, count *count);
    if (it->order->may_open && ranking.count)
        STW_EACH_OFFERING (offering, it->scene)
            note_shared_nodes(it, stw_model_of_offering(it->scene, offering));
}

/* How many more nodes a shelf's pods will have to choose from. */
static double horizon_of(const stw_packer *it, size_t shelf)
{
    size_t count = it->stock.shelves.count;
    double nodes = 0;

    if (!it->order->may_open)
        return it->bins_left[shelf];
    for (size_t other = 0; other < count; other++)
        nodes += it->shares_nodes[shelf * count + other] ? it->stock.shelves.items[other].nodes_left : 0;
    return nodes;
}

/* It changes slowly, so the list is renewed only after some nodes. */
static void list_urgent(stw_packer *it)
{
    it->urgent.count = 0;
    for (size_t shelf = 0; shelf < it->stock.shelves.count; shelf++)
        it->horizons[shelf] = horizon_of(it, shelf);
    STW_EACH (item, it->solitary)
        if ((*item)->left > STW_URGENT_SHARE * it->horizons[it->stock.buckets.items[(*item)->bucket].shelf] &&
            it->urgent.count < STW_MOST_URGENT_CLASSES)
            STW_PUSH(it->arena, it->urgent, *item);
    it->urgent_lasts = STW_URGENT_LIST_NODES + it->solitary.count / STW_CLASSES_PER_FURTHER_NODE;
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

void stw_fill_bin(stw_packer *it)
{
    if (!it->urgent_lasts && it->solitary.count)
        list_urgent(it);
    STW_EACH (item, it->urgent)
        if (suits(&it->bin, *item))
            stw_bin_try(&it->bin, *item, 1);
    stw_bin_fill(&it->bin);
}

void stw_keep_bin(stw_packer *it, stw_node_id node, float price)
{
    STW_EACH (load, it->bin.loads)
        if (load->count)
            STW_PUSH(it->arena, it->now.loads, (stw_stowed){*load, node, (float)(price / it->bin.value)});
    stw_bin_keep(&it->bin);
    it->urgent_lasts -= it->urgent_lasts > 0;
}

void stw_keep_new_bin(stw_packer *it, stw_offering_id offering)
{
    float price = stw_is_next_prepaid(&it->usage, offering) ? 0 : it->tariffs[offering.index].price;

    stw_keep_bin(it, (stw_node_id)(it->order->course->sim->node_count + it->now.new_offerings.count), price);
    STW_PUSH(it->arena, it->now.new_offerings, offering);
    stw_usage_open(&it->usage, offering, 1);
    it->now.cost += price;
}
