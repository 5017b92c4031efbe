#include "planners/binpack/packer.h"

#include "kernel/base/rank.h"
#include "planners/binpack/round.h"
#include "planners/tuning.h"

/* Where new nodes will take the rest, the narrowest gaps go first, while the choice of pods is wide. Where all must
 * fit, the widest do, so that small pods are left for the small gaps. Added nodes come after the census's. */
static void order_old_nodes(stw_packer *it)
{
    const stw_simulation *sim = it->order->course->sim;

    STW_EACH (node, it->order->nodes) {
        double whole = stw_worth(STW_MAX(sim->free[STW_CPU][*node], 0), STW_MAX(sim->free[STW_MEMORY][*node], 0), 0);
        uint64_t is_added = *node >= sim->snapshot->node_count;

        STW_PUSH(it->arena, it->old_nodes,
                 (stw_ranked){is_added << 32 |
                                  (it->order->may_open ? stw_rising(stw_free_worth(sim, *node)) : stw_falling(whole)),
                              *node});
    }
    stw_rank(it->arena, &it->old_nodes);
}

static void fill_old_nodes(stw_packer *it)
{
    const stw_model_id *models = it->order->course->sim->models;

    memset(it->crowds.bins_left, 0, it->stock.shelves.count * sizeof *it->crowds.bins_left);
    STW_EACH (node, it->order->nodes)
        stw_count_bin(&it->crowds, models[*node], 1);
    STW_EACH (node, it->old_nodes) {
        if (!it->stock.pods_left)
            return;
        stw_bin_open_node(&it->bin, node->id);
        stw_fill_bin(it);
        stw_keep_bin(it, node->id, 0);
        stw_count_bin(&it->crowds, models[node->id], -1);
    }
}

static void run_round(stw_packer *it)
{
    it->now.loads.count = it->now.new_offerings.count = it->now.pods_left = it->crowds.lasts = 0;
    it->now.cost = 0;
    it->usage = stw_usage_copy(it->arena, &it->order->course->usage);

    stw_restock(&it->stock);
    fill_old_nodes(it);
    if (it->order->may_open) {
        stw_reopen_market(&it->market);
        stw_fill_prepaid_nodes(it);
        stw_open_new_nodes(it);
    }
    it->now.pods_left += it->stock.pods_left;
}

/* Pods that ended up on wasteful nodes, or on none, are worth more in the next round. */
static void correct_values(stw_packer *it)
{
    typedef struct {
        float pods, waste;
    } tally;
    tally *tallies = STW_NEW(it->arena, tally, it->stock.buckets.count);

    STW_EACH (each, it->now.loads) {
        tallies[each->load.item->bucket].pods += each->waste > 0 ? (float)each->load.count : 0;
        tallies[each->load.item->bucket].waste += (float)each->load.count * STW_MIN(each->waste, STW_GREATEST_WASTE);
    }
    STW_EACH (item, it->stock.items) {
        const tally *of_bucket = &tallies[item->bucket];

        if (item->left)
            item->value *= STW_LEFT_OUT_FACTOR;
        else if (of_bucket->pods > 0)
            item->value *= 1 + STW_VALUE_CORRECTION * (of_bucket->waste / of_bucket->pods - 1);
    }
}

static stw_pod_id next_leader(stw_item *item)
{
    return item->lot->pods[item->lot->count - item->left--];
}

static stw_pod_id next_follower(const stw_item *item, stw_pod_id pod)
{
    return item->lot->next_in_unit ? item->lot->next_in_unit[pod] : STW_NONE;
}

static stw_proposal propose(stw_packer *it, const stw_round_result *best, stw_pod_ids *left_out)
{
    stw_proposal proposal = {.first_new = (stw_node_id)it->order->course->sim->node_count};
    stw_ranking by_pod = {0};
    size_t pods = 0;

    proposal.new_offerings.items = best->new_offerings.items;
    proposal.new_offerings.count = proposal.new_offerings.capacity = best->new_offerings.count;
    STW_EACH (item, it->stock.items)
        pods += item->left = item->lot->count;
    STW_RESERVE(it->arena, by_pod, 2 * pods);
    STW_EACH (each, best->loads) {
        stw_item *item = each->load.item;

        for (uint32_t unit = 0; unit < each->load.count; unit++)
            for (stw_pod_id pod = next_leader(item); pod != STW_NONE; pod = next_follower(item, pod))
                STW_PUSH(it->arena, by_pod, (stw_ranked){pod, each->node});
    }
    STW_EACH (item, it->stock.items)
        while (item->left)
            STW_PUSH(it->arena, *left_out, next_leader(item));
    stw_rank(it->arena, &by_pod);

    STW_RESERVE(it->arena, proposal.landings, by_pod.count);
    STW_EACH (each, by_pod)
        STW_PUSH(it->arena, proposal.landings, (stw_landing){(stw_pod_id)each->key, each->id});
    return proposal;
}

stw_proposal stw_pack_lots(const stw_pack_order *order, stw_pod_ids *left_out)
{
    const stw_course *course = order->course;
    stw_packer it = {order, course->scene, course->arena,
                     .stock = stw_stock_sort(course->arena, course->scene->snapshot, &order->lots, left_out)};
    stw_round_result best = {.pods_left = SIZE_MAX};

    it.bin = stw_bin_create(&it.stock, it.scene, course->sim);
    it.stock.size_bias = order->size_bias;
    order_old_nodes(&it);

    if (order->may_open) {
        it.market = stw_market_of(&it.stock, order);
        it.tariffs = it.market.prices.tariffs;
    } else {
        stw_value_by_scarcity(&it.stock, order);
    }
    STW_EACH (item, it.stock.items)
        item->value *= stw_premium_of(item) * (float)stw_jitter(order->seed, item->bucket, STW_VALUE_JITTER);
    it.crowds = stw_find_crowds(&it.stock, it.scene, order->may_open);
    for (int round = 0; round < order->rounds && (best.pods_left || best.cost > 0); round++) {
        run_round(&it);
        correct_values(&it);
        if (it.now.pods_left < best.pods_left || (it.now.pods_left == best.pods_left && it.now.cost < best.cost)) {
            stw_round_result spare = best;

            best = it.now;
            it.now = spare;
        }
    }
    return propose(&it, &best, left_out);
}
