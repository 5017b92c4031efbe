#include "kernel/simulation/counts.h"

#define LONGEST_ROLL 32

/* A counter that keeps pods off is mapped if it may have more pods than this. Fewer cost a search less than a map costs
 * each change. */
#define MOST_PODS_UNMAPPED 128

/* A column may be this long for each pod, which takes less memory than the hash table would. */
#define DOMAINS_PER_POD 4

/* A sparse counter or a column whose lowest count is read also has in the shared table, under the domain LEVEL + n, the
 * number of its domains whose count is n. */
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

static void choose_storage(stw_snapshot *snapshot, stw_counter *counter, size_t *table_slots)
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
    } else if (stw_has_table(counter)) {
        counter->offset = (uint32_t)*table_slots;
        *table_slots += stw_table_length(counter);
    }
}

void stw_choose_counting(stw_snapshot *snapshot)
{
    stw_counter *counters = snapshot->counters.items;
    size_t table_slots = 0;

    if (!counters)
        return;
    STW_EACH (class, snapshot->classes)
        STW_EACH (id, class->counted_in)
            counters[*id].most_pods = stw_add_most_pods(counters[*id].most_pods, class->most_pods);
    STW_EACH (class, snapshot->classes)
        choose_maps(counters, class->constraints);
    STW_EACH (counter, snapshot->counters)
        if (counter->counting == STW_COUNTED_SPARSELY)
            choose_storage(snapshot, counter, &table_slots);
}

static stw_count_table shared_table(const stw_counts *counts)
{
    return (stw_count_table){counts->sparse, counts->sparse_capacity};
}

static void make_room(stw_arena *arena, stw_counts *counts, size_t wanted)
{
    stw_count_table old = shared_table(counts);

    counts->sparse_capacity = STW_MAX(STW_MAX(2 * wanted + 2, 2 * old.count), 16);
    counts->sparse = STW_NEW(arena, stw_sparse_count, counts->sparse_capacity);
    STW_EACH (slot, old)
        if (slot->count)
            *stw_slot_in(shared_table(counts), slot->counter, slot->domain) = *slot;
    stw_give_back(arena, old.items, old.count * sizeof *old.items);
}

/* How many slots a search passes on its way from one to the other. */
static size_t distance(stw_count_table table, size_t from, size_t to)
{
    return to >= from ? to - from : to + table.count - from;
}

/* Moves later entries back into an emptied slot, so that no search stops short of them. */
static void close_gap(stw_count_table table, size_t gap)
{
    for (size_t index = gap; index = index + 1 < table.count ? index + 1 : 0, table.items[index].count;) {
        stw_sparse_count *slot = &table.items[index];

        if (distance(table, stw_home_in(table, slot->counter, slot->domain), index) >= distance(table, gap, index)) {
            table.items[gap] = *slot;
            slot->count = 0;
            gap = index;
        }
    }
}

/* Returns the new count. */
static int32_t change_in_table(stw_count_table table, stw_counter_id id, uint32_t domain, int change)
{
    stw_sparse_count *slot = stw_slot_in(table, id, domain);
    int32_t count = slot->count + change;

    *slot = (stw_sparse_count){id, domain, count};
    if (!count)
        close_gap(table, (size_t)(slot - table.items));
    return count;
}

/* The same in the shared table, which grows. */
static int32_t change_sparse(stw_arena *arena, stw_counts *counts, stw_counter_id id, uint32_t domain, int change)
{
    if (2 * counts->sparse_count >= counts->sparse_capacity)
        make_room(arena, counts, counts->sparse_count + 1);

    int32_t count = change_in_table(shared_table(counts), id, domain, change);

    counts->sparse_count += (size_t)((count != 0) - (count != change));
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
        else if (stw_has_table(counter))
            after = change_in_table(stw_table_of(counts, counter), id, domain, change);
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
    return stw_slot_in(shared_table(counts), id, domain)->count;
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
    size_t expected_sparse = 0, expected_maps = 0;

    *counts = (stw_counts){
        .dense = STW_NEW(arena, int32_t, snapshot->dense_counts),
        .rolls = STW_NEW(arena, uint32_t, snapshot->roll_places),
        .occupied = STW_NEW(arena, uint32_t, snapshot->counters.count),
        .totals = snapshot->has_exemptions ? STW_NEW(arena, stw_count_total, snapshot->counters.count) : NULL,
    };
    STW_EACH (counter, snapshot->counters) {
        expected_maps += counter->is_mapped ? STW_MIN(counter->most_pods, stw_words_for(snapshot->node_count)) : 0;
        if (stw_has_table(counter))
            counts->table_slots += stw_table_length(counter);
        else if (counter->counting == STW_COUNTED_SPARSELY)
            expected_sparse += snapshot->node_count;
    }
    if (expected_maps)
        stw_map_reserve(arena, &counts->maps, expected_maps);
    counts->tables = STW_NEW(arena, stw_sparse_count, counts->table_slots);
    make_room(arena, counts, expected_sparse);
}

stw_counts stw_counts_copy(stw_arena *arena, const stw_counts *counts, const stw_snapshot *snapshot)
{
    stw_counts copy = *counts;

    copy.dense = STW_COPY(arena, counts->dense, snapshot->dense_counts);
    copy.rolls = STW_COPY(arena, counts->rolls, snapshot->roll_places);
    copy.occupied = STW_COPY(arena, counts->occupied, snapshot->counters.count);
    copy.totals = counts->totals ? STW_COPY(arena, counts->totals, snapshot->counters.count) : NULL;
    copy.tables = STW_COPY(arena, counts->tables, counts->table_slots);
    copy.sparse = STW_COPY(arena, counts->sparse, counts->sparse_capacity);
    copy.maps.slots = counts->maps.capacity ? STW_COPY(arena, counts->maps.slots, counts->maps.capacity) : NULL;
    return copy;
}
