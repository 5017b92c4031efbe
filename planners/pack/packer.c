#include "planners/pack/packer.h"

#include <float.h>

#include "kernel/base/rank.h"
#include "planners/pack/bin.h"
#include "planners/pack/values.h"

/* A new node is tried in so many of the groups that are cheapest for its first pod. */
#define TRIALS 4

/* A class that has one pod to a node goes first once its pods pass this share of the nodes still expected. */
#define URGENCY 0.3
#define MOST_URGENT 48
#define MOST_SKEW 1.75

/* After a round, a value moves this far toward what its pods' nodes cost, or rises by this factor if they had none. */
#define CORRECTION 0.6F
#define LEFT_OUT 1.25F

typedef struct {
    stw_load load;
    stw_node_id node;
    float waste; /* of a new node: its price over its pods' value */
} stowed;

typedef struct {
    STW_LIST(stowed) loads;
    STW_LIST(stw_group_id) new_groups;
    size_t pods_left;
    double cost;
} outcome;

typedef struct {
    const stw_pack_order *order;
    const stw_scene *scene;
    stw_arena *arena;
    stw_stock stock;
    stw_bin bin;
    stw_offer *offers;
    stw_ranking old_nodes;         /* in the order of filling */
    STW_LIST(stw_item *) solitary; /* the most numerous first */
    STW_LIST(stw_item *) urgent;
    size_t urgent_lasts; /* for so many more nodes */
    double *horizons;    /* by shelf */
    bool *shares_nodes;  /* by pair of shelves */
    double *bins_left;   /* by shelf: of the order's nodes */
    stw_quota quota;
    outcome now;
    stw_loads pattern;
} packer;

static stw_model_id model_of(const packer *it, stw_group_id group)
{
    return (stw_model_id)it->scene->census->node_count + group;
}

/* How many more nodes a shelf's pods will have to choose from. */
static double horizon_of(const packer *it, size_t shelf)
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
static void list_urgent(packer *it)
{
    it->urgent.count = 0;
    for (size_t shelf = 0; shelf < it->stock.shelves.count; shelf++)
        it->horizons[shelf] = horizon_of(it, shelf);
    STW_EACH (item, it->solitary)
        if ((*item)->left > URGENCY * it->horizons[it->stock.buckets.items[(*item)->bucket].shelf] &&
            it->urgent.count < MOST_URGENT)
            STW_PUSH(it->arena, it->urgent, *item);
    it->urgent_lasts = 4 + it->solitary.count / 64;
}

/* Whether an item is shaped enough like an old node's room not to strand the rest of it. */
static bool suits(const stw_bin *bin, const stw_item *item)
{
    double by_cpu = (double)item->needs[STW_CPU] * (double)bin->room[STW_MEMORY];
    double by_memory = (double)item->needs[STW_MEMORY] * (double)bin->room[STW_CPU];

    return item->needs[STW_CPU] <= bin->room[STW_CPU] && item->needs[STW_MEMORY] <= bin->room[STW_MEMORY] &&
           (bin->node == STW_NONE || (by_cpu <= MOST_SKEW * by_memory && by_memory <= MOST_SKEW * by_cpu));
}

static void fill(packer *it)
{
    if (!it->urgent_lasts && it->solitary.count)
        list_urgent(it);
    STW_EACH (item, it->urgent)
        if (suits(&it->bin, *item))
            stw_bin_try(&it->bin, *item, 1);
    stw_bin_fill(&it->bin);
}

static void keep(packer *it, stw_node_id node, float price)
{
    STW_EACH (load, it->bin.loads)
        if (load->count)
            STW_PUSH(it->arena, it->now.loads, (stowed){*load, node, (float)(price / it->bin.value)});
    stw_bin_keep(&it->bin);
    it->urgent_lasts -= it->urgent_lasts > 0;
}

static void keep_new(packer *it, stw_group_id group)
{
    float price = stw_is_next_prepaid(&it->quota, group) ? 0 : it->offers[group].price;

    keep(it, (stw_node_id)(it->order->course->sim->node_count + it->now.new_groups.count), price);
    STW_PUSH(it->arena, it->now.new_groups, group);
    stw_quota_open(&it->quota, group, 1);
    it->now.cost += price;
}

static void count_bin(packer *it, stw_node_id node, int change)
{
    for (size_t shelf = 0; !it->order->may_open && it->solitary.count && shelf < it->stock.shelves.count; shelf++)
        it->bins_left[shelf] +=
            stw_shelf_allows(&it->stock.shelves.items[shelf], it->order->course->sim->models[node]) * change;
}

/* Where new nodes will take the rest, the narrowest gaps go first, while the choice of pods is wide. Where all must
 * fit, the widest do, so that small pods are left for the small gaps. Added nodes come after the census's. */
static void order_old_nodes(packer *it)
{
    const stw_simulation *sim = it->order->course->sim;

    STW_EACH (node, it->order->nodes) {
        double cpu = stw_worth(STW_MAX(sim->free[STW_CPU][*node], 0), 0, 0),
               memory = stw_worth(0, STW_MAX(sim->free[STW_MEMORY][*node], 0), 0);
        uint64_t is_added = *node >= sim->snapshot->node_count;

        STW_PUSH(it->arena, it->old_nodes,
                 (stw_ranked){is_added << 32 | (it->order->may_open ? stw_rising(STW_MIN(cpu, 2 * memory))
                                                                    : stw_falling(cpu + memory)),
                              *node});
    }
    stw_rank(it->arena, &it->old_nodes);
}

static void fill_old_nodes(packer *it)
{
    memset(it->bins_left, 0, it->stock.shelves.count * sizeof *it->bins_left);
    STW_EACH (node, it->order->nodes)
        count_bin(it, *node, 1);
    STW_EACH (node, it->old_nodes) {
        if (!it->stock.pods_left)
            return;
        stw_bin_open_node(&it->bin, node->id);
        fill(it);
        keep(it, node->id, 0);
        count_bin(it, node->id, -1);
    }
}

static void fill_prepaid_nodes(packer *it)
{
    for (stw_group_id group = 0; group < it->scene->groups.list.count; group++) {
        while (stw_is_next_prepaid(&it->quota, group) && stw_can_open(it->order, &it->quota, group)) {
            stw_bin_open_group(&it->bin, group);
            fill(it);
            if (!it->bin.loads.count) {
                stw_bin_discard(&it->bin);
                break;
            }
            keep_new(it, group);
        }
    }
}

/* The work left that a group's nodes could take, which decides between twins in different zones. */
static double call_for(const packer *it, stw_group_id group)
{
    double nodes = 0;

    STW_EACH (shelf, it->stock.shelves)
        nodes += stw_shelf_allows(shelf, model_of(it, group)) ? shelf->nodes_left : 0;
    return nodes;
}

static bool are_twins(const stw_offer *one, const stw_offer *other)
{
    return one->price == other->price && stw_is_within(&one->room, &other->room) &&
           stw_is_within(&other->room, &one->room);
}

typedef struct {
    stw_group_id groups[TRIALS + 1];
    float costs[TRIALS + 1];
    size_t count;
} shortlist;

static void consider(const packer *it, shortlist *list, stw_group_id group, float cost)
{
    size_t position = list->count;

    for (size_t index = 0; index < list->count; index++) {
        if (are_twins(&it->offers[group], &it->offers[list->groups[index]])) {
            if (call_for(it, group) > call_for(it, list->groups[index]))
                list->groups[index] = group;
            return;
        }
    }
    for (; position && list->costs[position - 1] > cost; position--) {
        list->groups[position] = list->groups[position - 1];
        list->costs[position] = list->costs[position - 1];
    }
    list->groups[position] = group;
    list->costs[position] = cost;
    list->count = STW_MIN(list->count + 1, TRIALS);
}

static bool may_lead(packer *it, stw_item *leader, stw_group_id group)
{
    if (!stw_is_within(&leader->size, &it->offers[group].room) ||
        !stw_shelf_allows(stw_shelf_of(&it->stock, leader), model_of(it, group)) ||
        !stw_can_open(it->order, &it->quota, group))
        return false;
    if (!leader->is_tied && !leader->has_other_needs)
        return true;
    stw_bin_open_group(&it->bin, group);

    bool joins = stw_bin_try(&it->bin, leader, 1);

    stw_bin_discard(&it->bin);
    return joins;
}

/* Leaves in `pattern` the best filling of a new node that holds the leader. Returns its group, or STW_NONE. */
static stw_group_id find_pattern(packer *it, stw_item *leader)
{
    shortlist list = {0};
    stw_group_id best = STW_NONE;
    double best_return = 0;

    for (stw_group_id group = 0; group < it->scene->groups.list.count; group++)
        if (may_lead(it, leader, group))
            consider(it, &list, group, stw_dot(&it->offers[group].rates, &leader->size));
    for (size_t index = 0; index < list.count; index++) {
        stw_group_id group = list.groups[index];

        stw_bin_open_group(&it->bin, group);
        if (stw_bin_try(&it->bin, leader, 1))
            fill(it);
        stw_bin_discard(&it->bin);
        if (it->bin.value / it->offers[group].price > best_return) {
            stw_loads spare = it->pattern;

            best_return = it->bin.value / it->offers[group].price;
            best = group;
            it->pattern = it->bin.loads;
            it->bin.loads = spare;
        }
    }
    return best;
}

/* Opens a bin and loads the pattern into it; or discards it, if the stock or the group cannot. */
static bool load_pattern(packer *it, stw_group_id group)
{
    if (!stw_can_open(it->order, &it->quota, group))
        return false;
    stw_bin_open_group(&it->bin, group);
    STW_EACH (load, it->pattern) {
        if (load->count && !stw_bin_try(&it->bin, load->item, load->count)) {
            stw_bin_discard(&it->bin);
            return false;
        }
    }
    return true;
}

static stw_group_id cheapest_holder(packer *it, stw_group_id best)
{
    stw_extent size = {0};

    STW_EACH (load, it->pattern)
        for (int axis = 0; axis < STW_AXES; axis++)
            size.on[axis] += 0.999F * (float)load->count * load->item->size.on[axis];
    for (stw_group_id group = 0; group < it->scene->groups.list.count; group++) {
        if (it->offers[group].price < it->offers[best].price && stw_is_within(&size, &it->offers[group].room) &&
            load_pattern(it, group)) {
            stw_bin_discard(&it->bin);
            best = group;
        }
    }
    return best;
}

/* No new node takes the item, so it leaves the stock. */
static void give_up(packer *it, stw_item *item)
{
    it->now.pods_left += item->left;
    it->stock.pods_left -= item->left;
    stw_shelf_of(&it->stock, item)->nodes_left -= (double)item->left * item->nodes;
    item->left = 0;
    stw_pass_over(&it->stock, item);
    stw_tidy(&it->stock);
}

static void open_new_nodes(packer *it)
{
    const stw_extent boundless = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}};

    while (it->stock.pods_left) {
        stw_item *leader = stw_dearest_item(&it->stock, stw_blocks_for(&it->stock, STW_NONE), &boundless);
        stw_group_id group = find_pattern(it, leader);

        if (group == STW_NONE) {
            give_up(it, leader);
            continue;
        }
        group = cheapest_holder(it, group);
        while (load_pattern(it, group))
            keep_new(it, group);
    }
}

static void run_round(packer *it)
{
    it->now.loads.count = it->now.new_groups.count = it->now.pods_left = it->urgent_lasts = 0;
    it->now.cost = 0;
    it->quota = stw_quota_copy(it->arena, &it->order->course->quota);

    stw_restock(&it->stock);
    fill_old_nodes(it);
    if (it->order->may_open) {

        fill_prepaid_nodes(it);
        open_new_nodes(it);
    }
    it->now.pods_left += it->stock.pods_left;
}

/* Pods that ended up on wasteful nodes, or on none, are worth more in the next round. */
static void correct_values(packer *it)
{
    typedef struct {
        float pods, waste;
    } tally;
    tally *tallies = STW_NEW(it->arena, tally, it->stock.buckets.count);

    STW_EACH (each, it->now.loads) {
        tallies[each->load.item->bucket].pods += each->waste > 0 ? (float)each->load.count : 0;
        tallies[each->load.item->bucket].waste += (float)each->load.count * STW_MIN(each->waste, 2);
    }
    STW_EACH (item, it->stock.items) {
        const tally *of_bucket = &tallies[item->bucket];

        if (item->left)
            item->value *= LEFT_OUT;
        else if (of_bucket->pods > 0)
            item->value *= 1 + CORRECTION * (of_bucket->waste / of_bucket->pods - 1);
    }
}

static void find_solitary(packer *it)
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
    for (stw_group_id group = 0; it->order->may_open && ranking.count && group < it->scene->groups.list.count; group++)
        for (size_t shelf = 0; shelf < count; shelf++)
            for (size_t other = 0;
                 other < count && stw_shelf_allows(&it->stock.shelves.items[shelf], model_of(it, group)); other++)
                it->shares_nodes[shelf * count + other] |=
                    stw_shelf_allows(&it->stock.shelves.items[other], model_of(it, group));
}

static stw_proposal propose(packer *it, const outcome *best, stw_pod_ids *left_out)
{
    stw_proposal proposal = {.first_new = (stw_node_id)it->order->course->sim->node_count};
    stw_ranking by_pod = {0};
    size_t pods = 0;

    proposal.new_groups.items = best->new_groups.items;
    proposal.new_groups.count = proposal.new_groups.capacity = best->new_groups.count;
    STW_EACH (item, it->stock.items)
        pods += item->left = item->lot->count;
    STW_RESERVE(it->arena, by_pod, 2 * pods);
    STW_EACH (each, best->loads) {
        stw_item *item = each->load.item;

        for (uint32_t pod = 0; pod < each->load.count; pod++)
            STW_PUSH(it->arena, by_pod, (stw_ranked){item->lot->pods[item->lot->count - item->left--], each->node});
    }
    STW_EACH (item, it->stock.items)
        while (item->left)
            STW_PUSH(it->arena, *left_out, item->lot->pods[item->lot->count - item->left--]);
    stw_rank(it->arena, &by_pod);

    STW_RESERVE(it->arena, proposal.landings, by_pod.count);
    STW_EACH (each, by_pod)
        STW_PUSH(it->arena, proposal.landings, (stw_landing){(stw_pod_id)each->key, each->id});
    return proposal;
}

stw_proposal stw_pack_lots(const stw_pack_order *order, stw_pod_ids *left_out)
{
    const stw_course *course = order->course;
    packer it = {order, course->scene, course->arena,
                 .stock = stw_stock_sort(course->arena, course->scene->snapshot, &order->lots, left_out)};
    outcome best = {.pods_left = SIZE_MAX};

    it.bin = stw_bin_create(&it.stock, it.scene, course->sim);
    it.stock.size_bias = order->size_bias;
    order_old_nodes(&it);

    if (order->may_open)
        it.offers = stw_value_by_prices(&it.stock, order);
    else
        stw_value_by_scarcity(&it.stock, order);
    STW_EACH (item, it.stock.items)
        item->value *= stw_premium_of(item) * (float)stw_jitter(order->seed, item->bucket, 0.15);
    find_solitary(&it);
    for (int round = 0; round < order->rounds && (best.pods_left || best.cost > 0); round++) {
        run_round(&it);
        correct_values(&it);
        if (it.now.pods_left < best.pods_left || (it.now.pods_left == best.pods_left && it.now.cost < best.cost)) {
            outcome spare = best;

            best = it.now;
            it.now = spare;
        }
    }
    return propose(&it, &best, left_out);
}
