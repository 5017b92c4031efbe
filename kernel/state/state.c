#include "kernel/state/state.h"

#include <stdlib.h>

#include "kernel/base/rank.h"

enum {
    MANY_ROWS = 16 << 10,
    AHEAD = 16 /* a key's slot is fetched so many rows before its turn */
};

#define DESCRIPTION(constant, name, row) {name, sizeof(name) - 1, sizeof(row)},
static const struct {
    const char *name;
    size_t name_length, row_size;
} kinds[] = {STW_KINDS(DESCRIPTION)};

const char *stw_kind_name(stw_kind kind)
{
    return kinds[kind].name;
}

size_t stw_row_size(stw_kind kind)
{
    return kinds[kind].row_size;
}

static const char *const distinct_names[STW_KIND_COUNT] = {
    [STW_VOLCANO_GROUPS] = "PodGroup.scheduling.volcano.sh",
    [STW_COSCHEDULING_GROUPS] = "PodGroup.scheduling.x-k8s.io",
    [STW_KUBERNETES_GROUPS] = "PodGroup.scheduling.k8s.io",
};

const char *stw_distinct_kind_name(stw_kind kind)
{
    return distinct_names[kind] ? distinct_names[kind] : kinds[kind].name;
}

stw_kind stw_kind_named(const char *name, size_t length)
{
    stw_kind kind = 0;

    while (kind < STW_KIND_COUNT && (kinds[kind].name_length != length || memcmp(kinds[kind].name, name, length) != 0))
        kind++;
    return kind < STW_KIND_COUNT && distinct_names[kind] ? STW_KIND_COUNT : kind;
}

stw_kind stw_kind_of_gang(stw_gang_source source)
{
    static const stw_kind by_source[STW_GANG_SOURCE_COUNT] = {
        [STW_VOLCANO_GANG] = STW_VOLCANO_GROUPS,
        [STW_COSCHEDULING_GANG] = STW_COSCHEDULING_GROUPS,
        [STW_KUBERNETES_GANG] = STW_KUBERNETES_GROUPS,
        [STW_PROVISIONING_GANG] = STW_PROVISIONING_REQUESTS,
    };

    return by_source[source];
}

static void *row_at(const stw_state *state, stw_kind kind, size_t position)
{
    return (char *)state->tables[kind].rows + position * kinds[kind].row_size;
}

static stw_str key_of(const void *row)
{
    return *(const stw_str *)row;
}

void stw_state_release(stw_state *state)
{
    stw_arena_release(&state->arena);
    *state = (stw_state){.interner = state->interner};
}

/* Pods and nodes are many and seldom looked up, and a packed stream gives them in order: for as long as they stay so,
 * they are searched by halves and have no map. */
static bool is_mapped(const stw_state *state, stw_kind kind)
{
    return (kind != STW_PODS && kind != STW_NODES) || state->tables[kind].positions.count > 0;
}

static void map_rows(stw_state *state, stw_kind kind)
{
    stw_table *table = &state->tables[kind];

    if (is_mapped(state, kind))
        return;
    stw_map_reserve(&state->arena, &table->positions, table->capacity);
    for (size_t position = 0; position < table->count; position++)
        STW_MAP_AT(&state->arena, &table->positions, key_of(row_at(state, kind, position)), 0)->number = position + 1;
}

void stw_state_reserve(stw_state *state, stw_kind kind, size_t more)
{
    stw_table *table = &state->tables[kind];

    if (table->count + more <= table->capacity)
        return;
    if (!state->arena.size && more >= MANY_ROWS)
        state->arena.is_large = true;
    table->rows =
        stw_list_grow(&state->arena, table->rows, &table->capacity, table->count + more, kinds[kind].row_size);
    if (is_mapped(state, kind))
        stw_map_reserve(&state->arena, &table->positions, table->count + more);
}

void stw_state_reserve_using(stw_state *state, stw_kind kind, size_t more, int threads)
{
    state->arena.threads = threads;
    stw_state_reserve(state, kind, more);
    state->arena.threads = 1;
}

void *stw_state_room(stw_state *state, stw_kind kind, size_t count)
{
    stw_state_reserve(state, kind, STW_MAX(count, 1));
    return row_at(state, kind, state->tables[kind].count);
}

static bool keeps_order(const stw_state *state, stw_kind kind, const void *row)
{
    size_t count = state->tables[kind].count;

    return !is_mapped(state, kind) && (!count || stw_by_name(row_at(state, kind, count - 1), row) < 0);
}

void stw_state_put_rows(stw_state *state, stw_kind kind, const void *rows, size_t count, bool keys_rise)
{
    stw_table *table = &state->tables[kind];
    size_t size = kinds[kind].row_size;

    if (count && keys_rise && rows == row_at(state, kind, table->count) && keeps_order(state, kind, rows)) {
        table->count += count;
        return;
    }
    for (size_t index = 0; index < count; index++) {
        if (index + AHEAD < count)
            stw_map_prefetch(&table->positions, (uintptr_t)key_of((const char *)rows + (index + AHEAD) * size), 0);
        stw_state_put(state, kind, (const char *)rows + index * size);
    }
}

void stw_state_put(stw_state *state, stw_kind kind, const void *row)
{
    stw_table *table = &state->tables[kind];

    stw_state_reserve(state, kind, 1);
    if (keeps_order(state, kind, row)) {
        memmove(row_at(state, kind, table->count++), row, kinds[kind].row_size);
        return;
    }
    map_rows(state, kind);

    stw_map_value *position = STW_MAP_AT(&state->arena, &table->positions, key_of(row), 0);

    if (!position->number)
        position->number = ++table->count;
    memmove(row_at(state, kind, position->number - 1), row, kinds[kind].row_size);
}

void stw_state_delete(stw_state *state, stw_kind kind, stw_str key)
{
    map_rows(state, kind);

    stw_table *table = &state->tables[kind];
    size_t position = STW_MAP_GET(&table->positions, key, 0).number;

    if (!position)
        return;

    const void *last = row_at(state, kind, table->count - 1);

    STW_MAP_AT(&state->arena, &table->positions, key_of(last), 0)->number = position;
    STW_MAP_AT(&state->arena, &table->positions, key, 0)->number = 0;
    memmove(row_at(state, kind, position - 1), last, kinds[kind].row_size);
    table->count--;
}

void stw_state_clear(stw_state *state, stw_kind kind)
{
    stw_table *table = &state->tables[kind];

    while (table->count)
        stw_state_delete(state, kind, key_of(row_at(state, kind, table->count - 1)));
}

void stw_state_merge(stw_state *state, const stw_state *other)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++) {
        stw_state_reserve(state, kind, stw_state_count(other, kind));
        stw_state_put_rows(state, kind, other->tables[kind].rows, stw_state_count(other, kind), false);
    }
}

const void *stw_state_find(const stw_state *state, stw_kind kind, stw_str key)
{
    const stw_table *table = &state->tables[kind];

    if (!is_mapped(state, kind) && table->count)
        return bsearch(&key, table->rows, table->count, kinds[kind].row_size, stw_by_name);

    size_t position = STW_MAP_GET(&table->positions, key, 0).number;

    return position ? row_at(state, kind, position - 1) : NULL;
}

const stw_workload *stw_state_controller(const stw_state *state, stw_kind kind, const stw_shape *shape,
                                         stw_arena *scratch)
{
    size_t prefix = stw_size(shape->namespace_name), length = prefix + 1 + stw_size(shape->owner->name);
    char brief[320], *key = length <= sizeof brief ? brief : STW_NEW(scratch, char, length);

    memcpy(key, shape->namespace_name, prefix);
    key[prefix] = '/';
    memcpy(key + prefix + 1, shape->owner->name, stw_size(shape->owner->name));
    return stw_state_find(state, kind, stw_intern(state->interner, key, length));
}

bool stw_state_is_in_order(const stw_state *state, stw_kind kind)
{
    return !is_mapped(state, kind);
}

static int by_key(const void *one, const void *other)
{
    return stw_compare_text(key_of(*(const void *const *)one), key_of(*(const void *const *)other));
}

/* Eight bytes of a key as a number, with zeros past its end. */
static uint64_t digits_of(stw_str key, size_t depth)
{
    uint64_t digits = 0;

    for (size_t index = depth; index < depth + 8; index++)
        digits = digits << 8 | (index < stw_size(key) ? (unsigned char)key[index] : 0);
    return digits;
}

typedef struct {
    const stw_state *state;
    stw_kind kind;
    const void **rows;
    stw_ranked *positions, *spare;
} sorting;

/* Sorts a stretch of rows whose keys agree before `depth`, eight bytes at a time, so that a key is seldom read. */
static void sort_rows(const sorting *work, size_t first, size_t end, size_t depth) /* NOLINT(misc-no-recursion) */
{
    stw_ranked *positions = work->positions;

    if (end - first < 4 || depth >= 256) {
        for (size_t index = first; index < end; index++)
            work->rows[index] = row_at(work->state, work->kind, positions[index].id);
        stw_sort(&work->rows[first], end - first, sizeof *work->rows, by_key);
        return;
    }
    for (size_t index = first; index < end; index++)
        positions[index].key = digits_of(key_of(row_at(work->state, work->kind, positions[index].id)), depth);
    stw_rank_using(&positions[first], end - first, work->spare);
    for (size_t run = first, run_end = first; run < end; run = run_end) {
        while (run_end < end && positions[run_end].key == positions[run].key)
            run_end++;
        sort_rows(work, run, run_end, depth + 8);
    }
}

const void **stw_state_sorted(stw_arena *arena, const stw_state *state, stw_kind kind)
{
    size_t count = stw_state_count(state, kind), sorted = 1;
    const void **rows = STW_NEW(arena, const void *, count);

    for (size_t position = 0; position < count; position++)
        rows[position] = row_at(state, kind, position);
    while (is_mapped(state, kind) && sorted < count && by_key(&rows[sorted - 1], &rows[sorted]) < 0)
        sorted++;
    if (!is_mapped(state, kind) || sorted >= count)
        return rows;

    stw_ranked *positions = STW_NEW(arena, stw_ranked, 2 * count);

    for (uint32_t position = 0; position < count; position++)
        positions[position].id = position;
    sort_rows(&(sorting){state, kind, rows, positions, positions + count}, 0, count, 0);
    stw_give_back(arena, positions, 2 * count * sizeof *positions);
    return rows;
}

stw_time stw_state_newest_time(const stw_state *state)
{
    stw_time newest = STW_NO_TIME;

    STW_EACH_ROW (stw_node, node, state, STW_NODES)
        newest = STW_MAX(newest, node->newest);
    STW_EACH_ROW (stw_pod, pod, state, STW_PODS)
        newest = STW_MAX(newest, pod->newest);
    return newest;
}

const stw_profile *stw_configured_profile(const stw_state *state, stw_str scheduler_name)
{
    STW_EACH_ROW (stw_scheduler_configuration, configuration, state, STW_SCHEDULER_CONFIGURATIONS)
        STW_EACH_OF (profile, configuration->profiles)
            if (profile->name == scheduler_name)
                return profile;
    return NULL;
}
