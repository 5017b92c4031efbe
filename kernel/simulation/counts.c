#include "kernel/simulation/counts.h"

#define LONGEST_ROLL 32

/* A counter that keeps pods off is mapped if it may have more pods than this. Fewer cost a search less than a map costs
 * each change. */
#define MOST_PODS_UNMAPPED 128

/* A column may be this long for each pod, which takes less memory than the hash table would. */
#define DOMAINS_PER_POD 4

/* A sparse counter or a column whose lowest count is read also has in the table, under the domain LEVEL + n, the number
 * of its domains whose count is n. */
#define LEVEL (UINT32_C(1) << 31)

/* Only where each domain is one node. */
static void map_if_over(stw_counter *counter, uint32_t most_pods)
{
    const stw_topology *topology = counter->topology;

    counter->is_mapped |=
        counter->most_pods > most_pods && (!topology || (topology->is_hostname && !topology->is_shared));
}

static void choose_maps(stw_counter *counters, const stw_constraints *constraints)
{
    STW_EACH (id, constraints->affinity_counters)
        map_if_over(&counters[*id], LONGEST_ROLL);
    STW_EACH (rule, constraints->spreads)
        map_if_over(&counters[rule->pods], MOST_PODS_UNMAPPED);
    STW_EACH (conflict, constraints->conflicts) {
        map_if_over(&counters[conflict->counter], MOST_PODS_UNMAPPED);
        STW_EACH_EXEMPT (part, conflict)
            map_if_over(&counters[*part], 0);
    }
}

static void choose_storage(stw_snapshot *snapshot, stw_counter *counter)
{
    size_t length = stw_column_length(snapshot, counter);

    if (counter->most_pods <= LONGEST_ROLL) {
        counter->counting = STW_COUNTED_BY_ROLL;
        counter->offset = (uint32_t)snapshot->roll_places;
        snapshot->roll_places += (counter->most_pods + 3) & ~3U;
    } else if (counter->most_pods != STW_NONE && length <= (size_t)counter->most_pods * DOMAINS_PER_POD) {
        counter->counting = STW_COUNTED_IN_COLUMN;
        counter->offset = (uint32_t)snapshot->dense_counts;
        snapshot->dense_counts += length;
    }
}

void stw_choose_counting(stw_snapshot *snapshot)
{
    stw_counter *counters = snapshot->counters.items;

    if (!counters)
        return;
    STW_EACH (class, snapshot->classes)
        STW_EACH (id, class->counted_in)
            counters[*id].most_pods = stw_add_most_pods(counters[*id].most_pods, class->most_pods);
    STW_EACH (class, snapshot->classes)
        choose_maps(counters, class->constraints);
    STW_EACH (counter, snapshot->counters)
        if (counter->counting == STW_COUNTED_SPARSELY)
            choose_storage(snapshot, counter);
}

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

/* Returns the new count. A roll has a place for every pod that could be on it. */
static int32_t change_roll(stw_counts *counts, const stw_counter *counter, uint32_t domain, int change)
{
    int32_t before = stw_count_on_roll(counts, counter, domain);
    uint32_t *place = &counts->rolls[counter->offset], sought = change > 0 ? 0 : domain + 1;

    while (*place != sought)
        place++;
    *place = change > 0 ? domain + 1 : 0;
    return before + change;
}

static void change_level(stw_arena *arena, stw_counts *counts, stw_counter_id id, int32_t before, int32_t after)
{
    if (before)
        change_sparse(arena, counts, id, LEVEL + (uint32_t)before, -1);
    if (after)
        change_sparse(arena, counts, id, LEVEL + (uint32_t)after, 1);
}

void stw_counts_change(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id,
                       stw_node_id node, uint32_t domain, int change)
{
    const stw_counter *counter = &snapshot->counters.items[id];
    int32_t after = change > 0;

    switch (counter->counting) {
    case STW_COUNTED_DENSELY:
        after = counts->dense[counter->offset + domain] += change;
        break;
    case STW_COUNTED_BY_ROLL:
        after = change_roll(counts, counter, domain, change);
        break;
    case STW_COUNTED_SPARSELY:
    case STW_COUNTED_IN_COLUMN:
        if (counter->counting == STW_COUNTED_IN_COLUMN && domain < stw_column_length(snapshot, counter))
            after = counts->dense[counter->offset + domain] += change;
        else
            after = change_sparse(arena, counts, id, domain, change);
        if (counter->is_lowest_read)
            change_level(arena, counts, id, after - change, after);
        break;
    case STW_COUNTED_IN_TOTAL:
        break;
    }
    counts->occupied[id] += (uint32_t)((after != 0) - (after != change));
    if (counter->is_totalled) {
        counts->totals[id].pods += change;
        counts->totals[id].words |= stw_bit(node / 64);
    }

    int32_t crossed = STW_MAX(after, after - change);

    if (counter->is_mapped && (crossed == 1 || counter->is_lowest_read))
        STW_MAP_AT(arena, &counts->maps, (uint64_t)id << 32 | node / 64, crossed)->number ^= stw_bit(node);
}

int32_t stw_sparse_count_in(const stw_counts *counts, stw_counter_id id, uint32_t domain)
{
    return slot_of(counts, id, domain)->count;
}

int32_t stw_lowest_count(const stw_counts *counts, const stw_snapshot *snapshot, stw_counter_id id)
{
    const stw_counter *counter = &snapshot->counters.items[id];
    int32_t lowest = INT32_MAX;

    if (counter->counting == STW_COUNTED_DENSELY) {
        for (uint32_t domain = 0; domain < counter->topology->domain_count; domain++)
            if (counts->dense[counter->offset + domain])
                lowest = STW_MIN(lowest, counts->dense[counter->offset + domain]);
    } else if (counter->counting == STW_COUNTED_BY_ROLL) {
        for (uint32_t place = counter->offset; place < counter->offset + counter->most_pods; place++)
            if (counts->rolls[place])
                lowest = STW_MIN(lowest, stw_count_on_roll(counts, counter, counts->rolls[place] - 1));
    } else {
        for (lowest = 1; !stw_sparse_count_in(counts, id, LEVEL + (uint32_t)lowest);)
            lowest++;
    }
    return lowest;
}

void stw_counts_start(stw_arena *arena, stw_counts *counts, const stw_snapshot *snapshot)
{
    size_t expected_sparse = 0;

    *counts = (stw_counts){
        .dense = STW_NEW(arena, int32_t, snapshot->dense_counts),
        .rolls = STW_NEW(arena, uint32_t, snapshot->roll_places),
        .occupied = STW_NEW(arena, uint32_t, snapshot->counters.count),
        .totals = snapshot->has_exemptions ? STW_NEW(arena, stw_count_total, snapshot->counters.count) : NULL,
    };
    STW_EACH (counter, snapshot->counters)
        if (counter->counting == STW_COUNTED_SPARSELY)
            expected_sparse += STW_MIN(counter->most_pods, snapshot->node_count);
    make_room(arena, counts, expected_sparse);
}

stw_counts stw_counts_copy(stw_arena *arena, const stw_counts *counts, const stw_snapshot *snapshot)
{
    stw_counts copy = *counts;

    copy.dense = STW_COPY(arena, counts->dense, snapshot->dense_counts);
    copy.rolls = STW_COPY(arena, counts->rolls, snapshot->roll_places);
    copy.occupied = STW_COPY(arena, counts->occupied, snapshot->counters.count);
    copy.totals = counts->totals ? STW_COPY(arena, counts->totals, snapshot->counters.count) : NULL;
    copy.sparse = STW_COPY(arena, counts->sparse, counts->sparse_capacity);
    copy.maps.slots = counts->maps.count ? STW_COPY(arena, counts->maps.slots, counts->maps.capacity) : NULL;
    return copy;
}
