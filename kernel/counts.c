#include "kernel/counts.h"

/* A counter that keeps levels also has, under the domain LEVEL + n, the number of its domains whose count is n. */
#define LEVEL (UINT32_C(1) << 31)

static size_t home_of(const stw_counts *counts, stw_counter_id id, uint32_t domain)
{
    return (((uint64_t)id << 32 | domain) * 0x9e3779b97f4a7c15U) >> (__builtin_clzll(counts->sparse_capacity) + 1);
}

static stw_sparse_count *slot_of(const stw_counts *counts, stw_counter_id id, uint32_t domain)
{
    for (size_t index = home_of(counts, id, domain);; index++) {
        stw_sparse_count *slot = &counts->sparse[index & (counts->sparse_capacity - 1)];

        if (!slot->count || (slot->counter == id && slot->domain == domain))
            return slot;
    }
}

static void make_room(stw_arena *arena, stw_counts *counts, size_t wanted)
{
    stw_sparse_count *old = counts->sparse;
    size_t old_capacity = counts->sparse_capacity;

    counts->sparse_capacity = 16;
    while (counts->sparse_capacity < 2 * wanted)
        counts->sparse_capacity *= 2;
    counts->sparse = STW_NEW(arena, stw_sparse_count, counts->sparse_capacity);
    for (size_t index = 0; index < old_capacity; index++)
        if (old[index].count)
            *slot_of(counts, old[index].counter, old[index].domain) = old[index];
    stw_give_back(arena, old, old_capacity * sizeof *old);
}

/* Moves later entries back into an emptied slot, so that no search stops short of them. */
static void close_gap(stw_counts *counts, size_t gap)
{
    size_t mask = counts->sparse_capacity - 1;

    for (size_t index = (gap + 1) & mask; counts->sparse[index].count; index = (index + 1) & mask) {
        stw_sparse_count *slot = &counts->sparse[index];

        if (((index - home_of(counts, slot->counter, slot->domain)) & mask) >= ((index - gap) & mask)) {
            counts->sparse[gap] = *slot;
            slot->count = 0;
            gap = index;
        }
    }
}

/* Returns the new count. */
static int32_t change_sparse(stw_arena *arena, stw_counts *counts, stw_counter_id id, uint32_t domain, int change)
{
    if (2 * counts->sparse_count >= counts->sparse_capacity)
        make_room(arena, counts, counts->sparse_count + 1);

    stw_sparse_count *slot = slot_of(counts, id, domain);
    int32_t count = slot->count + change;

    counts->sparse_count += !slot->count;
    *slot = (stw_sparse_count){id, domain, count};
    if (!count) {
        counts->sparse_count--;
        close_gap(counts, (size_t)(slot - counts->sparse));
    }
    return count;
}

void stw_counts_change(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                       uint32_t domain, int change)
{
    const stw_counter *counter = &snapshot->counters.items[id];
    int32_t after = change > 0;

    if (counter->counting == STW_COUNTED_DENSELY)
        after = counts->dense[counter->offset + domain] += change;
    else if (counter->counting == STW_COUNTED_SPARSELY)
        after = change_sparse(arena, counts, id, domain, change);

    int32_t before = after - change;

    counts->occupied[id] += (uint32_t)((after != 0) - (before != 0));
    if (counter->keeps_levels && before)
        change_sparse(arena, counts, id, LEVEL + (uint32_t)before, -1);
    if (counter->keeps_levels && after)
        change_sparse(arena, counts, id, LEVEL + (uint32_t)after, 1);
}

int32_t stw_sparse_count_in(const stw_counts *counts, stw_counter_id id, uint32_t domain)
{
    return slot_of(counts, id, domain)->count;
}

int32_t stw_lowest_count(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id)
{
    const stw_counter *counter = &snapshot->counters.items[id];
    int32_t lowest = counter->keeps_levels ? 1 : INT32_MAX;

    if (counter->keeps_levels) {
        while (!stw_sparse_count_in(counts, id, LEVEL + (uint32_t)lowest))
            lowest++;
        return lowest;
    }
    for (uint32_t domain = 0; domain < counter->column->domain_count; domain++)
        if (counts->dense[counter->offset + domain])
            lowest = STW_MIN(lowest, counts->dense[counter->offset + domain]);
    return lowest;
}

void stw_counts_start(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, size_t expected_sparse)
{
    *counts = (stw_counts){
        .dense = STW_NEW(arena, int32_t, snapshot->dense_counts),
        .occupied = STW_NEW(arena, uint32_t, snapshot->counters.count),
    };
    make_room(arena, counts, expected_sparse);
}

stw_counts stw_counts_copy(stw_arena *arena, const stw_counts *counts, const stw_snapshot *snapshot)
{
    stw_counts copy = *counts;

    copy.dense = STW_COPY(arena, counts->dense, snapshot->dense_counts);
    copy.occupied = STW_COPY(arena, counts->occupied, snapshot->counters.count);
    copy.sparse = STW_COPY(arena, counts->sparse, counts->sparse_capacity);
    return copy;
}
