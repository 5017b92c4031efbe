/* The counters' values in one simulation. */
#pragma once

#include "kernel/snapshot/snapshot.h"

typedef struct {
    uint32_t counter, domain;
    int32_t count; /* 0 in an empty slot */
} stw_sparse_count;

/* Of a counter marked `is_totalled`. */
typedef struct {
    int32_t pods;
    uint64_t words; /* a bit, modulo 64, for each word of nodes where it has ever had one */
} stw_count_total;

typedef struct {
    int32_t *dense;
    uint32_t *rolls;          /* each pod's domain + 1, in any order; 0 in a free place */
    uint32_t *occupied;       /* by counter: its domains whose count is not zero */
    stw_count_total *totals;  /* by counter; null if the snapshot has no exemptions */
    stw_sparse_count *tables; /* see stw_table_of */
    size_t table_slots;
    stw_sparse_count *sparse; /* the table that the other counters share */
    size_t sparse_count, sparse_capacity;
    stw_map maps; /* see stw_nodes_counting */
} stw_counts;

/* Switches each sparse counter with few pods to a roll, a short list that has each pod's domain, and each with very
 * many to a column. Maps the counters that would else leave a search many nodes to test in vain. */
void stw_choose_counting(stw_snapshot *snapshot);

void stw_counts_start(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot);
stw_counts stw_counts_copy(stw_arena *arena, const stw_counts *counts, const stw_snapshot *snapshot);

/* `change` is 1 or -1, and `domain` is that of the node. */
void stw_counts_change(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                       stw_node_id node, uint32_t domain, int change);

/* A hash table of counts, in no order. */
typedef struct {
    stw_sparse_count *items;
    size_t count; /* of its slots, empty or not */
} stw_count_table;

/* Whether the counter has a table to itself. Its counts then lie side by side, and can be walked. */
static inline bool stw_has_table(const stw_counter *counter)
{
    return counter->counting == STW_COUNTED_SPARSELY && counter->most_pods != STW_NONE;
}

static inline size_t stw_table_length(const stw_counter *counter)
{
    return 2 * (size_t)counter->most_pods;
}

static inline stw_count_table stw_table_of(const stw_counts *counts, const stw_counter *counter)
{
    return (stw_count_table){&counts->tables[counter->offset], stw_table_length(counter)};
}

static inline size_t stw_home_in(stw_count_table table, stw_counter_id id, uint32_t domain)
{
    return ((((uint64_t)id << 32 | domain) * 0x9e3779b97f4a7c15U) >> 32) * table.count >> 32;
}

/* The slot that has the count, or else the empty one where it would go. */
static inline stw_sparse_count *stw_slot_in(stw_count_table table, stw_counter_id id, uint32_t domain)
{
    stw_sparse_count *slot = &table.items[stw_home_in(table, id, domain)];

    while (slot->count && (slot->domain != domain || slot->counter != id))
        slot = slot + 1 < table.items + table.count ? slot + 1 : table.items;
    return slot;
}

/* Of the shared table. */
int32_t stw_sparse_count_in(const stw_counts *counts, stw_counter_id id, uint32_t domain);

/* A roll is read four places at a time, and has a whole number of such fours. */
typedef uint32_t stw_four_places __attribute__((vector_size(16), aligned(4), may_alias));

static inline int32_t stw_count_on_roll(const stw_counts *counts, const stw_counter *counter, uint32_t domain)
{
    stw_four_places matches = {0};

    for (uint32_t place = 0; place < counter->most_pods; place += 4)
        matches -= (stw_four_places)(*(const stw_four_places *)&counts->rolls[counter->offset + place] == domain + 1);
    return (int32_t)(matches[0] + matches[1] + matches[2] + matches[3]);
}

/* The domains that a counter's column has. Of hosts, those are the census's and some that its pods may need added. */
static inline size_t stw_column_length(const stw_snapshot *snapshot, const stw_counter *counter)
{
    const stw_topology *topology = counter->topology;
    size_t known = topology ? topology->domain_count : 0;

    return topology && !topology->is_hostname ? known : known + snapshot->node_count + counter->most_pods / 2;
}

static inline int32_t stw_count_in_domain(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                                          uint32_t domain)
{
    const stw_counter *counter = &snapshot->counters.items[id];

    if (domain == STW_NONE)
        return 0;
    if (counter->counting == STW_COUNTED_BY_ROLL)
        return stw_count_on_roll(counts, counter, domain);
    if (counter->counting == STW_COUNTED_DENSELY ||
        (counter->counting == STW_COUNTED_IN_COLUMN && domain < stw_column_length(snapshot, counter)))
        return counts->dense[counter->offset + domain];
    if (!counts->occupied[id])
        return 0;
    return stw_has_table(counter) ? stw_slot_in(stw_table_of(counts, counter), id, domain)->count
                                  : stw_sparse_count_in(counts, id, domain);
}

/* Whether the domain has a pod that the conflict counts and does not exempt. */
static inline bool stw_conflicts_in_domain(const stw_counts *counts, const stw_snapshot *snapshot,
                                           const stw_conflict *conflict, uint32_t domain)
{
    int32_t count = stw_count_in_domain(counts, snapshot, conflict->counter, domain);

    STW_EACH_EXEMPT (part, conflict)
        count -= count ? stw_count_in_domain(counts, snapshot, *part, domain) : 0;
    return count > 0;
}

/* Whether any domain has such a pod. */
static inline bool stw_conflicts_anywhere(const stw_counts *counts, const stw_conflict *conflict)
{
    if (!conflict->exempt)
        return counts->occupied[conflict->counter] > 0;

    int32_t total = counts->totals[conflict->counter].pods;

    STW_EACH_EXEMPT (part, conflict)
        total -= counts->totals[*part].pods;
    return total > 0;
}

/* The lowest count that is not zero, of a counter marked `is_lowest_read`. Some domain must have one. */
int32_t stw_lowest_count(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id);

/* Of a word of 64 nodes, those on which a mapped counter has at least this count. That must be 1, or for a counter
 * marked `is_lowest_read`, any positive number. */
static inline uint64_t stw_nodes_counting(const stw_counts *counts, stw_counter_id id, int32_t least, size_t word)
{
    return STW_MAP_GET(&counts->maps, (uint64_t)id << 32 | word, least).number;
}
