#include "planners/improve/cover.h"

#include <math.h>

#include "kernel/base/rank.h"
#include "planners/improve/top_up.h"

/* The next node to buy. */
typedef struct {
    stw_layout *layout;
    stw_node_id node;  /* that was refunded, or STW_NONE */
    stw_peers *leader; /* the pod that it is bought for: its own, or else the loose one of most worth */
    stw_extent size;   /* of its own pods and the loose ones */
    float value, loose_value;
    double limit;
    uint64_t seed;
} purchase;

static void add_up(purchase *it, stw_peers *peers, uint32_t count)
{
    it->size = stw_plus(it->size, (float)count, &peers->size);
    it->value += (float)count * peers->value;
}

static void survey(purchase *it)
{
    STW_EACH (each, it->layout->loose.list) {
        add_up(it, *each, (*each)->loose);
        if (!it->leader || (*each)->worth > it->leader->worth)
            it->leader = *each;
    }
    it->loose_value = it->value;
    if (it->node != STW_NONE)
        STW_EACH (share, it->layout->hosts[it->node].shares)
            add_up(it, it->leader = share->peers, share->count);
    it->layout->steps += it->layout->loose.list.count;
}

/* A guess at the value that a node would hold: of pods like all that are left, or like the leader. */
static float promise_of(const purchase *it, const stw_extent *room)
{
    float share = 1, copies = STW_MIN(stw_times_within(it->leader, room), (float)INT16_MAX);

    for (int axis = 0; axis < STW_AXES; axis++)
        if (it->size.on[axis] * share > room->on[axis])
            share = room->on[axis] / it->size.on[axis];
    return STW_MIN(STW_MAX(share * it->value, (float)(int32_t)copies * it->leader->value), it->value);
}

static bool may_buy(const purchase *it, stw_offering_id offering)
{
    const stw_layout *layout = it->layout;
    const stw_pool *pool = stw_seller_of(layout->scene, offering);

    if (stw_why_not_open(&layout->usage, offering))
        return false;
    if (it->node != STW_NONE)
        return stw_keeps_its_pods(layout, it->node, offering);
    return !pool || !stw_is_outweighed(&layout->usage, pool, it->leader->class);
}

typedef struct {
    stw_offering_id offerings[STW_OFFERINGS_FILLED + 1];
    float promises[STW_OFFERINGS_FILLED + 1];
    size_t count;
} shortlist;

/* The offerings that promise most for their price. */
static shortlist choose_offerings(const purchase *it)
{
    stw_layout *layout = it->layout;
    shortlist list = {.count = 0};

    layout->steps += 2 * it->leader->menu.count;
    STW_EACH (offering, it->leader->menu) {
        const stw_extent *room = &layout->fresh_room[offering->index];
        double price = stw_price_of_next(layout, *offering);

        if (layout->cost + price > it->limit || !stw_is_within(&it->leader->size, room))
            continue;

        float promise = (float)(promise_of(it, room) / (price + STW_LEAST_WEIGHT) *
                                stw_jitter(it->seed, offering->index, STW_PROMISE_JITTER));
        size_t position = list.count;

        if ((list.count == STW_OFFERINGS_FILLED && promise <= list.promises[list.count - 1]) || !may_buy(it, *offering))
            continue;
        for (; position && list.promises[position - 1] < promise; position--) {
            list.offerings[position] = list.offerings[position - 1];
            list.promises[position] = list.promises[position - 1];
        }
        list.offerings[position] = *offering;
        list.promises[position] = promise;
        list.count = STW_MIN(list.count + 1, STW_OFFERINGS_FILLED);
    }
    return list;
}

/* Returns the node, or STW_NONE if it refuses the leader. */
static stw_node_id buy_and_fill(const purchase *it, stw_offering_id offering)
{
    stw_node_id node = it->node == STW_NONE ? stw_add_host(it->layout) : it->node;

    stw_buy(it->layout, node, offering);
    if (it->node == STW_NONE && !stw_put(it->layout, node, it->leader, 1))
        return STW_NONE;
    stw_fill(it->layout, node);
    return node;
}

typedef struct {
    stw_offering_id fullest;  /* of those that leave something to do: the one that holds most for its price */
    stw_offering_id finisher; /* of the others: the cheapest */
    double finished_cost;
} choice;

static choice try_offerings(const purchase *it, bool is_last)
{
    stw_layout *layout = it->layout;
    shortlist list = choose_offerings(it);
    choice best = {STW_NO_OFFERING, STW_NO_OFFERING, INFINITY};
    size_t before = layout->edits.count;
    double best_return = 0;

    for (size_t index = 0; index < list.count; index++) {
        double price = stw_price_of_next(layout, list.offerings[index]);

        if (layout->cost + price >= best.finished_cost)
            continue;

        stw_node_id node = buy_and_fill(it, list.offerings[index]);
        double own_return = node == STW_NONE ? 0 : stw_worth_on(&layout->hosts[node]) / (price + STW_LEAST_WEIGHT);

        if (is_last && !layout->loose.list.count) {
            best.finisher = list.offerings[index];
            best.finished_cost = layout->cost;
        } else if (own_return > best_return) {
            best.fullest = list.offerings[index];
            best_return = own_return;
        }
        stw_undo_edits(layout, before);
    }
    return best;
}

/* It buys the fullest node and goes on, and falls back on one that takes all that is left, if that comes cheaper. */
static bool cover(stw_layout *layout, stw_node_ids refunded, double limit, uint64_t seed, size_t bought)
{
    purchase next = {layout, bought < refunded.count ? refunded.items[bought] : STW_NONE, .limit = limit,
                     .seed = seed + bought};
    size_t before = layout->edits.count;

    survey(&next);
    if (!next.leader)
        return layout->cost <= limit;
    if (layout->cost + next.loose_value > limit || bought == STW_MOST_NODES_A_TRY)
        return false;

    choice best = try_offerings(&next, bought + 1 >= refunded.count);
    stw_node_id node = stw_is_offering(best.fullest) ? buy_and_fill(&next, best.fullest) : STW_NONE;

    if (node != STW_NONE) {
        stw_top_up(layout, node);
        if (cover(layout, refunded, STW_MIN(limit, best.finished_cost - STW_LEAST_WEIGHT), seed, bought + 1))
            return true;
    }
    stw_undo_edits(layout, before);
    if (stw_is_offering(best.finisher) && buy_and_fill(&next, best.finisher) != STW_NONE && !layout->loose.list.count)
        return true;
    stw_undo_edits(layout, before);
    return false;
}

bool stw_cover(stw_layout *layout, stw_node_ids refunded, double limit, uint64_t seed)
{
    return cover(layout, refunded, limit, seed, 0);
}
