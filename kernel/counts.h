/* The counters' values in one simulation. */
#pragma once

#include "kernel/snapshot.h"

typedef struct {
    uint32_t counter, domain;
    int32_t count; /* 0 in an empty slot */
} stw_sparse_count;

typedef struct {
    int32_t *dense;
    uint32_t *occupied; /* by counter: its domains whose count is not zero */
    stw_sparse_count *sparse;
    size_t sparse_count, sparse_capacity;
} stw_counts;

void stw_counts_start(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, size_t expected_sparse);
stw_counts stw_counts_copy(stw_arena *arena, const stw_counts *counts, const stw_snapshot *snapshot);

/* `change` is 1 or -1. */
void stw_counts_change(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                       uint32_t domain, int change);

int32_t stw_sparse_count_in(const stw_counts *counts, stw_counter_id id, uint32_t domain);

static inline int32_t stw_count_in_domain(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                                          uint32_t domain)
{
    const stw_counter *counter = &snapshot->counters.items[id];

    if (domain == STW_NONE || !counts->occupied[id])
        return 0;
    return counter->counting == STW_COUNTED_DENSELY ? counts->dense[counter->offset + domain]
                                                    : stw_sparse_count_in(counts, id, domain);
}

/* The lowest count that is not zero, of a dense counter or one that keeps levels. Some domain must have one. */
int32_t stw_lowest_count(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id);
