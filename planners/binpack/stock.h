/* The stock: the pods still to be packed. Those that may go to the same nodes share a shelf, and there those of about
 * one size share a bucket. Each bucket shows one item, in one lane of a vector of eight, and a search looks only at the
 * items on show. */
#pragma once

#include "planners/binpack/axes.h"

/* The pods of one lot. */
typedef struct {
    const stw_batch *lot;
    int64_t needs[STW_AXES];
    stw_extent size;
    float value;
    float least_cost; /* on any new node, by the tariffs */
    float nodes;      /* the share of a new node that one pod is expected to take */
    uint32_t left;
    uint32_t bucket, next; /* the next item in the bucket, or STW_NONE */
    stw_ration ration;
    bool has_other_needs;
    bool is_confined;   /* to a zone, or by its volumes */
    bool has_conflicts; /* it reads a counter by node, or is counted in one */
} stw_item;

typedef struct {
    uint32_t first, end; /* its items, largest first */
    uint32_t head;       /* the first that is not used up */
    uint32_t cursor;     /* the item that searches see */
    uint32_t shelf, lane;
    bool is_touched; /* by the bin being filled */
} stw_bucket;

typedef struct {
    const stw_node_set *reach, *zone;
    uint32_t first_bucket, end_bucket, first_block, end_block;
    double nodes_left, value_left; /* the sums of its pods' `nodes` and `value` */
} stw_shelf;

/* The vectors of the shelves whose pods one model may take. */
typedef struct {
    stw_numbers blocks;
    size_t layout; /* the stock's `layout` when they were listed; if that has moved on, they are stale */
} stw_menu;

typedef struct {
    stw_arena *arena;
    const stw_vectors *vectors;
    stw_axes axes;
    int size_bias; /* see stw_pack_order */
    STW_LIST(stw_item) items;
    STW_LIST(stw_bucket) buckets;
    STW_LIST(stw_shelf) shelves;
    size_t pods_left;

    stw_lanes *blocks;
    uint32_t *lane_buckets;
    size_t block_count, live_lanes, dead_lanes;
    size_t layout; /* rises whenever the buckets get new lanes */
    stw_model_id first_template;
    stw_menu *menus; /* one for any node of the census, one of all blocks, then one for each template */
    stw_numbers touched;
} stw_stock;

/* Sorts the lots in. Past some hundreds of shelves, the pods of the smallest are appended to `left_out` instead. */
stw_stock stw_stock_sort(stw_arena *arena, const stw_snapshot *snapshot, const stw_batches *lots,
                         stw_pod_ids *left_out);

/* Puts every pod back, and takes up the items' values. */
void stw_restock(stw_stock *stock);

static inline bool stw_shelf_allows(const stw_shelf *shelf, stw_model_id model)
{
    return stw_set_has(shelf->reach, model) && (!shelf->zone || stw_set_has(shelf->zone, model));
}

static inline stw_shelf *stw_shelf_of(const stw_stock *stock, const stw_item *item)
{
    return &stock->shelves.items[stock->buckets.items[item->bucket].shelf];
}

/* Takes so many of the item's pods out of the stock's totals. */
static inline void stw_write_off(stw_stock *stock, const stw_item *item, uint32_t count)
{
    stock->pods_left -= count;
    stw_shelf_of(stock, item)->nodes_left -= (double)count * item->nodes;
    stw_shelf_of(stock, item)->value_left -= (double)count * item->value;
}

/* The blocks of the shelves that allow the model; of all shelves, for STW_NONE. */
const stw_numbers *stw_blocks_for(stw_stock *stock, stw_model_id model);

/* Among the items on show in these blocks that are within the room: the one with the most value for the room that it
 * takes, or the most valuable. Null if there is none. */
stw_item *stw_densest_item(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room);
stw_item *stw_dearest_item(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room);

/* Hides the item, if it is on show, until the next stw_tidy. */
void stw_pass_over(stw_stock *stock, const stw_item *item);

/* Shows each bucket's first item again, and drops the items that are used up. Lists of blocks are then stale. */
void stw_tidy(stw_stock *stock);
