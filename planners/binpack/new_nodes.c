/* Choosing the group of each new node. */
#include <float.h>

#include "planners/binpack/round.h"

/* A new node is tried in so many of the groups that are cheapest for its first pod. */
#define TRIALS 4

void stw_fill_prepaid_nodes(stw_packer *it)
{
    for (stw_group_id group = 0; group < it->scene->groups.list.count; group++) {
        while (stw_is_next_prepaid(&it->usage, group) && stw_can_open(it->order, &it->usage, group)) {
            stw_bin_open_group(&it->bin, group);
            stw_fill_bin(it);
            if (!it->bin.loads.count) {
                stw_bin_discard(&it->bin);
                break;
            }
            stw_keep_new_bin(it, group);
        }
    }
}

/* The work left that a group's nodes could take, which decides between twins in different zones. */
static double call_for(const stw_packer *it, stw_group_id group)
{
    double nodes = 0;

    STW_EACH (shelf, it->stock.shelves)
        nodes += stw_shelf_allows(shelf, stw_model_of(it, group)) ? shelf->nodes_left : 0;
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

static void consider(const stw_packer *it, shortlist *list, stw_group_id group, float cost)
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

static bool may_lead(stw_packer *it, stw_item *leader, stw_group_id group)
{
    if (!stw_is_within(&leader->size, &it->offers[group].room) ||
        !stw_shelf_allows(stw_shelf_of(&it->stock, leader), stw_model_of(it, group)) ||
        !stw_can_open(it->order, &it->usage, group))
        return false;
    if (!leader->has_conflicts && !leader->has_other_needs)
        return true;
    stw_bin_open_group(&it->bin, group);

    bool joins = stw_bin_try(&it->bin, leader, 1);

    stw_bin_discard(&it->bin);
    return joins;
}

/* Leaves in `pattern` the best filling of a new node that holds the leader. Returns its group, or STW_NONE. */
static stw_group_id find_pattern(stw_packer *it, stw_item *leader)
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
            stw_fill_bin(it);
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
static bool load_pattern(stw_packer *it, stw_group_id group)
{
    if (!stw_can_open(it->order, &it->usage, group))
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

static stw_group_id cheapest_holder(stw_packer *it, stw_group_id best)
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
static void give_up(stw_packer *it, stw_item *item)
{
    it->now.pods_left += item->left;
    it->stock.pods_left -= item->left;
    stw_shelf_of(&it->stock, item)->nodes_left -= (double)item->left * item->nodes;
    item->left = 0;
    stw_pass_over(&it->stock, item);
    stw_tidy(&it->stock);
}

void stw_open_new_nodes(stw_packer *it)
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
            stw_keep_new_bin(it, group);
    }
}
