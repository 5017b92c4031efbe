#include <stdlib.h>

#include "kernel/base/interner_parts.h"
#include "kernel/base/parallel.h"

stw_interner *stw_interner_create(void)
{
    stw_interner *interner = aligned_alloc(_Alignof(stw_interner), sizeof *interner);

    if (!interner)
        stw_fail_out_of_memory();
    *interner = (stw_interner){.hash_mask = UINT64_MAX};
    for (size_t index = 0; index < SHARD_COUNT; index++) {
        pthread_mutex_init(&interner->shards[index].lock, NULL);
        interner->shards[index].large.is_large = true;
    }
    for (size_t index = 0; index < STORE_COUNT; index++) {
        pthread_mutex_init(&interner->stores[index].lock, NULL);
        interner->stores[index].arena.is_large = true;
    }
    return interner;
}

void stw_interner_destroy(stw_interner *interner)
{
    if (!interner)
        return;
    for (size_t index = 0; index < SHARD_COUNT; index++) {
        pthread_mutex_destroy(&interner->shards[index].lock);
        stw_arena_release(&interner->shards[index].arena);
        stw_arena_release(&interner->shards[index].large);
    }
    for (size_t index = 0; index < STORE_COUNT; index++) {
        pthread_mutex_destroy(&interner->stores[index].lock);
        stw_arena_release(&interner->stores[index].arena);
    }
    stw_arena_release(&interner->arena);
    free(interner);
}

void stw_interner_force_collisions(stw_interner *interner)
{
    interner->hash_mask = 0;
}

size_t stw_interner_size(const stw_interner *interner)
{
    size_t size = interner->arena.size;

    for (size_t index = 0; index < SHARD_COUNT; index++)
        size += interner->shards[index].arena.size + interner->shards[index].large.size;
    for (size_t index = 0; index < STORE_COUNT; index++)
        size += interner->stores[index].arena.size;
    return size;
}

store *stw_lock_a_store(stw_interner *interner)
{
    for (store *each = interner->stores; each < interner->stores + STORE_COUNT; each++)
        if (pthread_mutex_trylock(&each->lock) == 0)
            return each;
    pthread_mutex_lock(&interner->stores->lock);
    return interner->stores;
}

/* ---- Hash tables ---- */

static void publish(table *in, uint32_t hash, const entry *added)
{
    _Atomic(uint32_t) *signs = &in->signs[home_of(in, hash)];

    atomic_store_explicit(signs, atomic_load_explicit(signs, memory_order_relaxed) | sign_of(hash),
                          memory_order_relaxed);
    for (size_t index = home_of(in, hash);; index = index + 1 < in->size ? index + 1 : 0) {
        bucket *each = &in->buckets[index];
        uint32_t count = atomic_load_explicit(&each->count, memory_order_relaxed);

        if (count < BUCKET_SLOTS) {
            atomic_store_explicit(&each->hashes[count], hash, memory_order_relaxed);
            each->entries[count] = added;
            atomic_store_explicit(&each->count, count + 1, memory_order_release);
            return;
        }
    }
}

/* Returns null for want of memory. */
static table *new_table(stw_arena *arena, size_t size)
{
    size_t bytes = size * (sizeof(bucket) + sizeof(uint32_t));
    char *memory = stw_allocate_or_null(arena, sizeof(table) + bytes + STW_CACHE_LINE);

    if (!memory)
        return NULL;

    table *made = stw_next_line(memory);

    /* A fresh page that is read before it is written faults twice. */
    memset(made->buckets, 0, bytes);
    made->signs = (_Atomic(uint32_t) *)&made->buckets[size];
    made->size = size;
    return made;
}

/* Called with the shard's lock held. Returns false for want of memory. */
static bool make_room(stw_interner *interner, shard *in, size_t more)
{
    const table *old = in->table;
    size_t old_size = old ? old->size : 0;

    if (in->count + more <= MEAN_BUCKET_LOAD * old_size)
        return true;

    size_t size = STW_MAX(2 * old_size, (in->count + more) / MEAN_BUCKET_LOAD + 8);
    store *large = size > SMALL_TABLE ? stw_lock_a_store(interner) : NULL;
    table *grown = new_table(large ? &large->arena : &in->arena, size);

    if (large)
        pthread_mutex_unlock(&large->lock);
    if (!grown)
        return false;
    for (size_t index = 0; index < old_size; index++)
        for (uint32_t slot = 0; slot < old->buckets[index].count; slot++)
            publish(grown, old->buckets[index].hashes[slot], old->buckets[index].entries[slot]);
    in->table = grown;
    return true;
}

/* ---- Adopted texts ---- */

static int compare_with(stw_str text, stw_internable value)
{
    int order = memcmp(text, value.bytes, STW_MIN(stw_size(text), value.size));

    return order ? order : STW_ORDER(stw_size(text), value.size);
}

const entry *stw_find_adopted(const stw_interner *interner, stw_internable value)
{
    size_t low = 0, high = interner->marks.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (compare_with(interner->marks.items[middle], value) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (stw_str text = low ? interner->marks.items[low - 1] : NULL; stw_size(text);
         text += footprint_of(stw_size(text))) {
        int order = compare_with(text, value);

        if (order >= 0)
            return order ? NULL : entry_of(text);
    }
    return NULL;
}

/* ---- One value ---- */

const entry *stw_find_or_add(stw_interner *interner, uint64_t hash, stw_internable value, const entry *copy)
{
    shard *in = &interner->shards[shard_number(hash)];
    const entry *found = find_hashed(interner, hash, value);

    if (found || value.size >= UINT32_MAX || !make_room(interner, in, 1))
        return found;
    if (!copy) {
        stw_arena *arena = in->arena.size < SMALL_ARENA ? &in->arena : &in->large;
        char *memory = stw_allocate_or_null(arena, ENTRY_OFFSET + sizeof(entry) + value.size + 1);

        if (!memory)
            return NULL;
        copy = write_entry(memory + ENTRY_OFFSET, value);
    }
    publish(in->table, (uint32_t)hash, copy);
    in->count++;
    return copy;
}

const void *stw_intern(stw_interner *interner, const void *bytes, size_t size)
{
    stw_internable value = {size ? bytes : "", size};
    uint64_t hash = hash_of(interner, value);

    prefetch_signs(interner, hash); /* lest a new value wait for memory twice */

    const entry *found = find_hashed(interner, hash, value);

    found = found ? found : stw_find_adopted(interner, value);
    if (found)
        return found->bytes;
    pthread_mutex_lock(&interner->shards[shard_number(hash)].lock);
    found = stw_find_or_add(interner, hash, value, NULL);
    pthread_mutex_unlock(&interner->shards[shard_number(hash)].lock);
    if (!found)
        stw_fail_out_of_memory();
    return found->bytes;
}

typedef struct {
    stw_interner *interner;
    size_t share;
} reservation;

static void reserve_in_shard(void *context, size_t number, int worker)
{
    const reservation *wanted = context;
    shard *in = &wanted->interner->shards[number];

    (void)worker;
    pthread_mutex_lock(&in->lock);

    bool has_memory = make_room(wanted->interner, in, wanted->share + wanted->share / 8);

    pthread_mutex_unlock(&in->lock);
    if (!has_memory)
        stw_fail_out_of_memory();
}

void stw_interner_reserve(stw_interner *interner, size_t more, int threads)
{
    stw_parallel_for(threads, SHARD_COUNT, reserve_in_shard, &(reservation){interner, more / SHARD_COUNT});
}

int stw_by_name(const void *one, const void *other)
{
    return stw_compare_text(*(const stw_str *)one, *(const stw_str *)other);
}
