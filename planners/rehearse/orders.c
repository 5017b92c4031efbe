#define _GNU_SOURCE
#include "planners/rehearse/orders.h"

#include "kernel/scheduler/tolls.h"
#include "planners/course/batches.h"

typedef struct {
    const stw_pod *row;
    const char *name;
    stw_pod_id id;
} aged;

static int by_age(const void *one, const void *other)
{
    const aged *first = one, *second = other;
    int order = STW_ORDER(first->row->created, second->row->created);

    order = order ? order : strverscmp(first->name, second->name);
    return order ? order : STW_ORDER(first->id, second->id);
}

stw_pod_ids stw_oldest_first(stw_arena *arena, const stw_census *census, const stw_pod_ids *pods)
{
    aged *all = STW_NEW(arena, aged, pods->count);
    stw_pod_ids sorted = {STW_NEW(arena, stw_pod_id, pods->count), pods->count, pods->count};

    for (size_t index = 0; index < pods->count; index++) {
        const stw_pod *row = census->pods[pods->items[index]];

        all[index] = (aged){row, stw_short_name(row->key, row->shape->namespace_name), pods->items[index]};
    }
    stw_sort(all, pods->count, sizeof *all, by_age);
    for (size_t index = 0; index < pods->count; index++)
        sorted.items[index] = all[index].id;
    stw_give_back(arena, all, pods->count * sizeof *all);
    return sorted;
}

typedef uint64_t turn_giver(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed);

static uint64_t as_listed(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed)
{
    (void)snapshot, (void)pod, (void)seed;
    return 0;
}

static uint64_t shuffled(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed)
{
    (void)snapshot;
    return stw_scramble(~seed, pod) >> 8;
}

static uint64_t by_class(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed)
{
    return stw_scramble(~seed, snapshot->class_ids[pod]) >> 8;
}

static uint64_t smallest_first(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed)
{
    return (uint64_t)stw_rising(stw_bulk_of(stw_class_of(snapshot, pod)->asks)) << 8 |
           by_class(snapshot, pod, seed) >> 16;
}

static uint64_t largest_first(const stw_snapshot *snapshot, stw_pod_id pod, uint64_t seed)
{
    return ~smallest_first(snapshot, pod, seed);
}

static void put_in_order(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods, turn_giver *turn_of,
                         uint64_t seed, stw_ranking *order)
{
    order->count = 0;
    STW_RESERVE(arena, *order, 2 * pods->count);
    STW_EACH (pod, *pods)
        order->items[order->count++] = (stw_ranked){turn_of(snapshot, *pod, seed), *pod};
    stw_rank(arena, order);
}

void stw_order_queue(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods, uint64_t seed,
                     stw_ranking *order)
{
    static turn_giver *const sorts[STW_ORDER_SORTS] = {as_listed, shuffled, by_class, by_class};

    put_in_order(arena, snapshot, pods, sorts[seed % STW_ORDER_SORTS], seed, order);
}

void stw_order_evictions(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods, uint64_t seed,
                         stw_ranking *order)
{
    static turn_giver *const sorts[STW_ORDER_SORTS] = {[STW_NODE_BY_NODE] = by_class,
                                                       [STW_SHUFFLED] = shuffled,
                                                       [STW_SMALLEST_FIRST] = smallest_first,
                                                       [STW_LARGEST_FIRST] = largest_first};

    put_in_order(arena, snapshot, pods, sorts[stw_eviction_order_of(seed)], seed, order);
}

void stw_reseed(stw_queue *queue, uint64_t seed)
{
    stw_scheduler *scheduler = queue->scheduler;

    queue->allows_overtaking = stw_allows_overtaking(seed);
    stw_scheduler_set_older(scheduler, stw_has_older_scheduler(seed));
    stw_forget_tolls(scheduler);
    scheduler->seed = seed;
    scheduler->draws = 0;
    scheduler->start = stw_draw(scheduler, scheduler->board->count);
}
