#include "planners/binpack/stock.h"

#include <float.h>
#include <math.h>

#include "kernel/base/rank.h"
#include "planners/tuning.h"

/* With these bounds no sum of weight x scarcity overflows or is denormal. */
#define LEAST_WEIGHT 1e-18F
#define GREATEST_WEIGHT 1e18F
#define LEAST_SIZE_PER_VALUE 1e-5F
#define GREATEST_SIZE_PER_VALUE 1e4F
#define LEAST_ROOM 1e-4F

/* Gives each lot a shelf, or STW_NONE. */
static uint32_t *find_shelves(stw_stock *stock, const stw_batches *lots)
{
    uint32_t *shelf_of_lot = STW_NEW(stock->arena, uint32_t, lots->count);
    stw_ranking by_pods = {0}; /* the id is that of a shelf's first lot */
    stw_map known = {0};

    for (uint32_t index = 0; index < lots->count; index++) {
        const stw_batch *lot = &lots->items[index];
        stw_map_value *number = STW_MAP_AT(stock->arena, &known, lot->class->reach, lot->zone);

        if (!by_pods.count || !number->number) {
            STW_PUSH(stock->arena, by_pods, (stw_ranked){UINT32_MAX, index});
            number->number = by_pods.count;
        }
        by_pods.items[number->number - 1].key -= lot->count;
    }
    stw_rank(stock->arena, &by_pods);
    STW_EACH (each, by_pods) {
        const stw_batch *lot = &lots->items[each->id];
        bool has_room = stock->shelves.count < STW_MOST_SHELVES;

        STW_MAP_AT(stock->arena, &known, lot->class->reach, lot->zone)->number =
            has_room ? stock->shelves.count : STW_NONE;
        if (has_room)
            STW_PUSH(stock->arena, stock->shelves, (stw_shelf){.reach = lot->class->reach, .zone = lot->zone});
    }
    for (size_t index = 0; index < lots->count; index++)
        shelf_of_lot[index] =
            (uint32_t)STW_MAP_GET(&known, lots->items[index].class->reach, lots->items[index].zone).number;
    return shelf_of_lot;
}

static stw_item item_of(const stw_stock *stock, const stw_snapshot *snapshot, const stw_batch *lot)
{
    const stw_class *class = lot->class;
    stw_item item = {
        .lot = lot, .size = stw_extent_of(&stock->axes, class->holds), .ration = stw_ration_of(snapshot, class)};

    STW_EACH (need, class->holds->needs) {
        if (need->resource < STW_FIRST_OTHER_RESOURCE || need->resource == stock->axes.other)
            item.needs[STW_MIN(need->resource, STW_FIRST_OTHER_RESOURCE)] = need->amount;
        else
            item.has_other_needs = true;
    }
    item.is_confined = lot->zone || class->constraints->pvcs.count;
    STW_EACH (conflict, class->constraints->conflicts)
        item.has_conflicts |= stw_is_by_node(snapshot, conflict->counter);
    STW_EACH (rule, class->constraints->spreads)
        item.has_conflicts |= stw_is_by_node(snapshot, rule->pods);
    STW_EACH (counter, class->counted_in)
        item.has_conflicts |= stw_is_by_node(snapshot, *counter);
    return item;
}

static uint64_t bucket_key(const stw_extent *size, uint32_t shelf, int precision)
{
    return (uint64_t)shelf << 40 | stw_cell_of(size, precision);
}

/* The finest division of sizes that gives few enough buckets. */
static int choose_precision(stw_stock *stock, const stw_ranking *order, const stw_item *items,
                            const uint32_t *shelf_of_lot)
{
    int precision = STW_FINEST_PRECISION;

    for (; precision > 0 && order->count > STW_ENOUGH_BUCKETS; precision--) {
        stw_map cells = {0};

        stw_map_reserve(stock->arena, &cells, STW_ENOUGH_BUCKETS + 2);
        for (size_t index = 0; index < order->count && cells.count <= STW_ENOUGH_BUCKETS; index++)
            STW_MAP_AT(stock->arena, &cells,
                       bucket_key(&items[order->items[index].id].size, shelf_of_lot[order->items[index].id], precision),
                       0);
        if (cells.count <= STW_ENOUGH_BUCKETS)
            break;
    }
    return precision;
}

static void fill_buckets(stw_stock *stock, const stw_item *items, const stw_ranking *order)
{
    STW_RESERVE(stock->arena, stock->items, order->count);
    for (uint32_t index = 0; index < order->count; index++) {
        uint64_t key = order->items[index].key;
        stw_shelf *shelf = &stock->shelves.items[key >> 40];
        stw_item item = items[order->items[index].id];

        if (!index || key != order->items[index - 1].key) {
            if (!shelf->end_bucket)
                shelf->first_bucket = (uint32_t)stock->buckets.count;
            STW_PUSH(stock->arena, stock->buckets, (stw_bucket){.first = index, .shelf = (uint32_t)(key >> 40)});
            shelf->end_bucket = (uint32_t)stock->buckets.count;
        }
        item.bucket = (uint32_t)stock->buckets.count - 1;
        stock->buckets.items[item.bucket].end = index + 1;
        STW_PUSH(stock->arena, stock->items, item);
    }
}

stw_stock stw_stock_sort(stw_arena *arena, const stw_snapshot *snapshot, const stw_batches *lots, stw_pod_ids *left_out)
{
    stw_stock stock = {.arena = arena, snapshot->options.vectors, stw_choose_axes(arena, snapshot, lots)};
    const uint32_t *shelf_of_lot = find_shelves(&stock, lots);
    stw_item *items = STW_NEW(arena, stw_item, lots->count); /* by lot */
    stw_ranking order = {0};

    STW_RESERVE(arena, order, 2 * lots->count);
    for (uint32_t index = 0; index < lots->count; index++) {
        stw_batch lot = lots->items[index];

        items[index] = item_of(&stock, snapshot, &lots->items[index]);

        /* Among pods of one size, large lots with conflicts go first: they need the most nodes to choose from. */
        uint32_t urgency = items[index].has_conflicts ? lot.count : 0;

        if (shelf_of_lot[index] != STW_NONE)
            STW_PUSH(arena, order,
                     (stw_ranked){(uint64_t)(UINT16_MAX - STW_MIN(urgency, UINT16_MAX)) << 24 |
                                      stw_falling(stw_bulk_of(lot.class->holds)) >> 8,
                                  index});
        while (shelf_of_lot[index] == STW_NONE && lot.count)
            STW_PUSH(arena, *left_out, stw_take(&lot));
    }
    stw_rank(arena, &order);

    int precision = choose_precision(&stock, &order, items, shelf_of_lot);

    STW_EACH (each, order)
        each->key = bucket_key(&items[each->id].size, shelf_of_lot[each->id], precision);
    stw_rank(arena, &order);
    fill_buckets(&stock, items, &order);
    stw_give_back(arena, items, lots->count * sizeof *items);

    size_t blocks = stock.buckets.count / STW_LANES + stock.shelves.count;

    stock.first_template = (stw_model_id)snapshot->node_count;
    stock.menus = STW_NEW(arena, stw_menu, 2 + snapshot->templates.count);
    stock.blocks = STW_NEW(arena, stw_lanes, blocks);
    stock.lane_buckets = STW_NEW(arena, uint32_t, blocks * STW_LANES);
    return stock;
}

static float fourth_power(float number)
{
    return (number * number) * (number * number);
}

/* The densest item has the highest value / 4-norm(size / room): so the lowest sum of (size / value)^4 / room^4. */
static void show_in_lane(stw_stock *stock, uint32_t lane, uint32_t shown)
{
    stw_lanes *block = &stock->blocks[lane / STW_LANES];

    lane %= STW_LANES;
    if (shown == STW_NONE) {
        block->size[0][lane] = INFINITY;
        return;
    }

    const stw_item *item = &stock->items.items[shown];
    float per_value = 1 / item->value, bias = 1;

    stw_prefetch(item->lot);
    for (int step = 0; step < stock->size_bias; step++)
        bias *= sqrtf(sqrtf(per_value));
    for (int axis = 0; axis < STW_AXES; axis++) {
        float weight = fourth_power(STW_MAX(STW_MIN(item->size.on[axis] * per_value, GREATEST_SIZE_PER_VALUE),
                                            LEAST_SIZE_PER_VALUE)) *
                       bias;

        block->size[axis][lane] = item->size.on[axis];
        block->weight[axis][lane] =
            weight < LEAST_WEIGHT || item->size.on[axis] == 0 ? 0 : STW_MIN(weight, GREATEST_WEIGHT);
    }
}

/* Gives a lane to each bucket that still has pods. */
static void lay_out(stw_stock *stock)
{
    uint32_t lane = 0;

    stock->live_lanes = stock->dead_lanes = 0;
    STW_EACH (shelf, stock->shelves) {
        shelf->first_block = lane / STW_LANES;
        for (uint32_t index = shelf->first_bucket; index < shelf->end_bucket; index++) {
            stw_bucket *bucket = &stock->buckets.items[index];

            if (bucket->head == STW_NONE)
                continue;
            bucket->lane = lane++;
            stock->lane_buckets[bucket->lane] = index;
            show_in_lane(stock, bucket->lane, bucket->head);
            stock->live_lanes++;
        }
        for (; lane % STW_LANES; lane++)
            show_in_lane(stock, lane, STW_NONE);
        shelf->end_block = lane / STW_LANES;
    }
    stock->block_count = lane / STW_LANES;
    stock->layout++;
}

void stw_restock(stw_stock *stock)
{
    stock->pods_left = 0;
    STW_EACH (shelf, stock->shelves)
        shelf->nodes_left = shelf->value_left = 0;
    STW_EACH (bucket, stock->buckets) {
        bucket->head = bucket->cursor = bucket->first;
        for (uint32_t index = bucket->first; index < bucket->end; index++) {
            stw_item *item = &stock->items.items[index];

            item->left = item->lot->count;
            item->next = index + 1 < bucket->end ? index + 1 : STW_NONE;
            stock->pods_left += item->left;
            stock->shelves.items[bucket->shelf].nodes_left += (double)item->left * item->nodes;
            stock->shelves.items[bucket->shelf].value_left += (double)item->left * item->value;
        }
    }
    lay_out(stock);
}

static void list_blocks(const stw_stock *stock, stw_model_id model, stw_numbers *blocks)
{
    blocks->count = 0;
    STW_RESERVE(stock->arena, *blocks, stock->block_count);
    STW_EACH (shelf, stock->shelves)
        if (model == STW_NONE || stw_shelf_allows(shelf, model))
            for (uint32_t block = shelf->first_block; block < shelf->end_block; block++)
                blocks->items[blocks->count++] = block;
}

const stw_numbers *stw_blocks_for(stw_stock *stock, stw_model_id model)
{
    bool is_kept = model >= stock->first_template;
    stw_menu *menu = &stock->menus[!is_kept ? 0 : model == STW_NONE ? 1 : 2 + model - stock->first_template];

    if (!is_kept || menu->layout != stock->layout)
        list_blocks(stock, model, &menu->blocks);
    menu->layout = stock->layout;
    return &menu->blocks;
}

static stw_item *lightest_item(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room,
                               const stw_extent *scarcity)
{
    int32_t lane = stock->vectors->lightest(stock->blocks, blocks->items, blocks->count, room->on, scarcity->on);

    return lane < 0 ? NULL : &stock->items.items[stock->buckets.items[stock->lane_buckets[lane]].cursor];
}

stw_item *stw_densest_item(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room)
{
    stw_extent scarcity;

    for (int axis = 0; axis < STW_AXES; axis++)
        scarcity.on[axis] = 1 / fourth_power(STW_MAX(room->on[axis], LEAST_ROOM));
    return lightest_item(stock, blocks, room, &scarcity);
}

stw_item *stw_dearest_item(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room)
{
    /* Every pod takes one slot, so its weight on that axis depends on its value alone. */
    return lightest_item(stock, blocks, room, &(stw_extent){.on[STW_POD_SLOTS] = 1});
}

void stw_pass_over(stw_stock *stock, const stw_item *item)
{
    stw_bucket *bucket = &stock->buckets.items[item->bucket];
    const stw_item *items = stock->items.items;

    if (!bucket->is_touched)
        STW_PUSH(stock->arena, stock->touched, item->bucket);
    bucket->is_touched = true;
    if (bucket->cursor != (uint32_t)(item - items))
        return;
    do
        bucket->cursor = items[bucket->cursor].next;
    while (bucket->cursor != STW_NONE && !items[bucket->cursor].left);
    show_in_lane(stock, bucket->lane, bucket->cursor);
}

static void tidy_bucket(stw_stock *stock, stw_bucket *bucket)
{
    stw_item *items = stock->items.items;
    bool is_past_cursor = false;

    for (uint32_t *link = &bucket->head; *link != STW_NONE && !(is_past_cursor && items[*link].left);) {
        is_past_cursor |= *link == bucket->cursor;
        if (items[*link].left)
            link = &items[*link].next;
        else
            *link = items[*link].next;
    }
    bucket->cursor = bucket->head;
    bucket->is_touched = false;
    show_in_lane(stock, bucket->lane, bucket->head);
    stock->dead_lanes += bucket->head == STW_NONE;
}

void stw_tidy(stw_stock *stock)
{
    STW_EACH (bucket, stock->touched)
        tidy_bucket(stock, &stock->buckets.items[*bucket]);
    stock->touched.count = 0;
    if (stock->dead_lanes > STW_LANES && STW_LANES_PER_EMPTY_ONE * stock->dead_lanes > stock->live_lanes)
        lay_out(stock);
}
