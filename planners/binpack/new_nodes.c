/* Choosing the offering of each new node. */
#include <float.h>

#include "planners/binpack/round.h"
#include "planners/tuning.h"

/* Keeps the rounding of floats from hiding a node that is exactly large enough. */
#define ROUNDED_DOWN 0.999F

void stw_fill_prepaid_nodes(stw_packer *it)
{
    STW_EACH_OFFERING (offering, it->scene) {
        while (stw_is_next_prepaid(&it->usage, offering) && stw_can_open(it->order, &it->usage, offering)) {
            stw_bin_open_new(&it->bin, offering);
            stw_fill_bin(it);
            if (!it->bin.loads.count) {
                stw_bin_discard(&it->bin);
                break;
            }
            stw_keep_new_bin(it, offering);
        }
    }
}

/* How many nodes' worth of pods are left that this offering could take. It decides between offerings of one size and
 * price in different zones. */
static double call_for(const stw_packer *it, stw_offering_id offering)
{
    double nodes = 0;

    STW_EACH (shelf, it->stock.shelves)
        nodes += stw_shelf_allows(shelf, stw_model_of_offering(it->scene, offering)) ? shelf->nodes_left : 0;
    return nodes;
}

static bool are_twins(const stw_tariff *one, const stw_tariff *other)
{
    return one->price == other->price && stw_is_within(&one->room, &other->room) &&
           stw_is_within(&other->room, &one->room);
}

typedef struct {
    stw_offering_id offerings[STW_OFFERINGS_TRIED_OF_MANY + 1];
    float costs[STW_OFFERINGS_TRIED_OF_MANY + 1];
    size_t count, most;
} shortlist;

static void consider(const stw_packer *it, shortlist *list, stw_offering_id offering, float cost)
{
    size_t position = list->count;

    for (size_t index = 0; index < list->count; index++) {
        if (are_twins(&it->tariffs[offering.index], &it->tariffs[list->offerings[index].index])) {
            if (call_for(it, offering) > call_for(it, list->offerings[index]))
                list->offerings[index] = offering;
            return;
        }
    }
    for (; position && list->costs[position - 1] > cost; position--) {
        list->offerings[position] = list->offerings[position - 1];
        list->costs[position] = list->costs[position - 1];
    }
    list->offerings[position] = offering;
    list->costs[position] = cost;
    list->count = STW_MIN(list->count + 1, list->most);
}

/* Whether the offering's NodePool, if it has one, would launch it for the pods of the bin. */
static bool would_be_launched(stw_packer *it, stw_offering_id offering)
{
    const stw_pool *pool = stw_seller_of(it->scene, offering);
    bool has_cause = false;

    if (!pool || !(pool->row->min_values || it->scene->pools.differ_in_weight))
        return true;
    it->parties.count = 0;
    STW_EACH (load, it->bin.loads) {
        if (load->count) {
            STW_PUSH(it->arena, it->parties, (stw_party){load->item->lot->class, load->count});
            has_cause = has_cause || !stw_is_outweighed(&it->usage, pool, load->item->lot->class);
        }
    }
    return has_cause && !stw_missed_min_values(it->scene, offering, stw_held_in(&it->usage, pool), it->parties.items,
                                               it->parties.count);
}

static bool may_lead(stw_packer *it, stw_item *leader, stw_offering_id offering)
{
    if (!stw_is_within(&leader->size, &it->tariffs[offering.index].room) ||
        !stw_shelf_allows(stw_shelf_of(&it->stock, leader), stw_model_of_offering(it->scene, offering)) ||
        !stw_can_open(it->order, &it->usage, offering))
        return false;

    const stw_pool *pool = stw_seller_of(it->scene, offering);

    if (pool && stw_is_outweighed(&it->usage, pool, leader->lot->class))
        return false;
    if (!leader->has_conflicts && !leader->has_other_needs)
        return true;
    stw_bin_open_new(&it->bin, offering);

    bool joins = stw_bin_try(&it->bin, leader, 1);

    stw_bin_discard(&it->bin);
    return joins;
}

static double useful_value(stw_packer *it, stw_offering_id offering)
{
    return it->order->ignores_crowds ? DBL_MAX
                                     : stw_useful_value(&it->crowds, stw_model_of_offering(it->scene, offering));
}

/* The offerings that are cheapest for the leader. One that a crowd would leave partly empty counts as that much dearer.
 */
static shortlist shortlist_for(stw_packer *it, stw_item *leader)
{
    bool has_many = stw_offering_count(it->scene) >= STW_MANY_OFFERINGS;
    shortlist list = {.most = has_many ? STW_OFFERINGS_TRIED_OF_MANY : STW_OFFERINGS_TRIED};
    stw_numbers offers = stw_offers_for(&it->market, &it->usage, leader->bucket);
    size_t seen = 0;

    STW_EACH (index, offers) {
        stw_offering_id offering = {*index};
        const stw_tariff *tariff = &it->tariffs[*index];

        if (!may_lead(it, leader, offering))
            continue;

        double excess = tariff->price / useful_value(it, offering);

        consider(it, &list, offering, stw_dot(&tariff->rates, &leader->size) * (float)STW_MAX(excess, 1));
        if (excess <= 1 && ++seen == STW_OFFERINGS_CONSIDERED)
            break;
    }
    return list;
}

/* Leaves in `pattern` the best filling of a new node that holds the leader. Returns its offering, if any. */
static stw_offering_id find_pattern(stw_packer *it, stw_item *leader)
{
    shortlist list = shortlist_for(it, leader);
    stw_offering_id best = STW_NO_OFFERING;
    double best_return = 0;

    for (size_t index = 0; index < list.count; index++) {
        stw_offering_id offering = list.offerings[index];

        stw_bin_open_new(&it->bin, offering);
        if (stw_bin_try(&it->bin, leader, 1))
            stw_fill_bin(it);
        stw_bin_discard(&it->bin);

        double own_return = STW_MIN(it->bin.value, useful_value(it, offering)) / it->tariffs[offering.index].price;

        if (own_return > best_return && would_be_launched(it, offering)) {
            stw_loads spare = it->pattern;

            best_return = own_return;
            best = offering;
            it->pattern = it->bin.loads;
            it->bin.loads = spare;
        }
    }
    return best;
}

/* Opens a bin and loads the pattern into it; or discards it, if the stock or the limits do not allow it. */
static bool load_pattern(stw_packer *it, stw_offering_id offering)
{
    if (!stw_can_open(it->order, &it->usage, offering))
        return false;
    stw_bin_open_new(&it->bin, offering);

    bool is_loaded = true;

    STW_EACH (load, it->pattern)
        is_loaded = is_loaded && (!load->count || stw_bin_try(&it->bin, load->item, load->count));
    if (is_loaded && would_be_launched(it, offering))
        return true;
    stw_bin_discard(&it->bin);
    return false;
}

/* No node holds pods that cost more than it does, so only the offerings between those two prices are tried. */
static stw_offering_id cheapest_holder(stw_packer *it, stw_offering_id best)
{
    stw_extent size = {0};
    float least_cost = 0;

    STW_EACH (load, it->pattern) {
        least_cost += ROUNDED_DOWN * (float)load->count * load->item->least_cost;
        for (int axis = 0; axis < STW_AXES; axis++)
            size.on[axis] += ROUNDED_DOWN * (float)load->count * load->item->size.on[axis];
    }

    stw_numbers offers = stw_offers_between(&it->market, least_cost, it->tariffs[best.index].price);

    STW_EACH (index, offers) {
        if (stw_is_within(&size, &it->tariffs[*index].room) && load_pattern(it, (stw_offering_id){*index})) {
            stw_bin_discard(&it->bin);
            return (stw_offering_id){*index};
        }
    }
    return best;
}

/* No new node takes the item, so it leaves the stock. */
static void give_up(stw_packer *it, stw_item *item)
{
    it->now.pods_left += item->left;
    stw_write_off(&it->stock, item, item->left);
    item->left = 0;
    stw_pass_over(&it->stock, item);
    stw_tidy(&it->stock);
}

void stw_open_new_nodes(stw_packer *it)
{
    const stw_extent boundless = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}};

    while (it->stock.pods_left) {
        stw_item *leader = stw_dearest_item(&it->stock, stw_blocks_for(&it->stock, STW_NONE), &boundless);
        stw_offering_id offering = find_pattern(it, leader);

        if (!stw_is_offering(offering)) {
            give_up(it, leader);
            continue;
        }
        offering = cheapest_holder(it, offering);
        while (load_pattern(it, offering))
            stw_keep_new_bin(it, offering);
    }
}
