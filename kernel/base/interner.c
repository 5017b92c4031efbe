#include "kernel/base/interner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SHARD_BITS = 4,
    CACHE_LINE = 64,
    BUCKET_SLOTS = 5,
    MEAN_BUCKET_LOAD = 3, /* past which a table grows */
    LOOKAHEAD = 16
};

typedef struct {
    uint32_t unused, size; /* the bytes are aligned to 8 */
    char bytes[];
} entry;

/* One cache line, so that a search touches no entry but the one it finds. A full bucket spills into the next. */
typedef struct {
    _Alignas(CACHE_LINE) _Atomic(uint32_t) count;
    uint32_t hashes[BUCKET_SLOTS];
    const entry *entries[BUCKET_SLOTS];
} bucket;

/* Readers take no lock: a slot is written once, and a table that has been outgrown stays in the arena. */
typedef struct {
    size_t size;
    bucket buckets[];
} table;

typedef struct {
    _Alignas(64) _Atomic(table *) table;
    _Alignas(64) pthread_mutex_t lock;
    size_t count;
    stw_arena arena;
} shard;

struct stw_interner {
    shard shards[1 << SHARD_BITS];
    uint64_t hash_mask;
    stw_arena bulk; /* used with every lock held: what comes in order then lies in order */
};

stw_interner *stw_interner_create(void)
{
    stw_interner *interner = aligned_alloc(_Alignof(stw_interner), sizeof *interner);

    if (!interner)
        stw_fail_out_of_memory();
    *interner = (stw_interner){.hash_mask = UINT64_MAX, .bulk.is_large = true};
    for (size_t index = 0; index < STW_COUNT_OF(interner->shards); index++)
        pthread_mutex_init(&interner->shards[index].lock, NULL);
    return interner;
}

void stw_interner_destroy(stw_interner *interner)
{
    for (size_t index = 0; interner && index < STW_COUNT_OF(interner->shards); index++) {
        pthread_mutex_destroy(&interner->shards[index].lock);
        stw_arena_release(&interner->shards[index].arena);
    }
    if (interner)
        stw_arena_release(&interner->bulk);
    free(interner);
}

void stw_interner_force_collisions(stw_interner *interner)
{
    interner->hash_mask = 0;
}

size_t stw_interner_size(const stw_interner *interner)
{
    size_t size = interner->bulk.size;

    for (size_t index = 0; index < STW_COUNT_OF(interner->shards); index++)
        size += interner->shards[index].arena.size;
    return size;
}

static size_t home_of(const table *in, uint32_t hash)
{
    return (size_t)((uint64_t)hash * in->size >> 32);
}

static inline const entry *find(const table *in, uint32_t hash, const void *bytes, size_t size)
{
    if (!in)
        return NULL;
    for (size_t index = home_of(in, hash);; index = index + 1 < in->size ? index + 1 : 0) {
        const bucket *each = &in->buckets[index];
        uint32_t count = atomic_load_explicit(&each->count, memory_order_acquire);

        for (uint32_t slot = 0; slot < count; slot++)
            if (each->hashes[slot] == hash && each->entries[slot]->size == size &&
                memcmp(each->entries[slot]->bytes, bytes, size) == 0)
                return each->entries[slot];
        if (count < BUCKET_SLOTS)
            return NULL;
    }
}

static void publish(table *in, uint32_t hash, const entry *added)
{
    for (size_t index = home_of(in, hash);; index = index + 1 < in->size ? index + 1 : 0) {
        bucket *each = &in->buckets[index];
        uint32_t count = atomic_load_explicit(&each->count, memory_order_relaxed);

        if (count < BUCKET_SLOTS) {
            each->hashes[count] = hash;
            each->entries[count] = added;
            atomic_store_explicit(&each->count, count + 1, memory_order_release);
            return;
        }
    }
}

/* Called with the lock held. Returns false for want of memory. */
static bool make_room(shard *in, stw_arena *arena, size_t more)
{
    const table *old = in->table;
    size_t old_size = old ? old->size : 0;

    if (in->count + more <= MEAN_BUCKET_LOAD * old_size)
        return true;

    size_t size = STW_MAX(2 * old_size, (in->count + more) / MEAN_BUCKET_LOAD + 8);
    char *memory = stw_allocate_or_null(arena, sizeof(table) + size * sizeof(bucket) + CACHE_LINE);

    if (!memory)
        return false;

    table *grown = (table *)(memory + (-(uintptr_t)memory & (CACHE_LINE - 1)));

    /* A fresh page that is read before it is written faults twice. */
    memset(grown->buckets, 0, size * sizeof(bucket));
    grown->size = size;
    for (size_t index = 0; index < old_size; index++)
        for (uint32_t slot = 0; slot < old->buckets[index].count; slot++)
            publish(grown, old->buckets[index].hashes[slot], old->buckets[index].entries[slot]);
    in->table = grown;
    return true;
}

/* Called with the lock held. Returns null for want of memory. */
static const entry *find_or_add(shard *in, stw_arena *arena, uint32_t hash, const void *bytes, size_t size)
{
    const entry *found = find(in->table, hash, bytes, size);

    if (found || size >= UINT32_MAX || !make_room(in, arena, 1))
        return found;

    entry *added = stw_allocate_or_null(arena, sizeof *added + size + 1);

    if (added) {
        added->size = (uint32_t)size;
        memcpy(added->bytes, bytes, size);
        publish(in->table, hash, added);
        in->count++;
    }
    return added;
}

static shard *shard_of(stw_interner *interner, uint64_t hash)
{
    return &interner->shards[hash >> (64 - SHARD_BITS)];
}

const void *stw_intern(stw_interner *interner, const void *bytes, size_t size)
{
    if (!size)
        bytes = "";

    uint64_t hash = XXH3_64bits(bytes, size) & interner->hash_mask;
    shard *in = shard_of(interner, hash);
    const entry *found = find(in->table, (uint32_t)hash, bytes, size);

    if (found)
        return found->bytes;
    pthread_mutex_lock(&in->lock);
    found = find_or_add(in, &in->arena, (uint32_t)hash, bytes, size);
    pthread_mutex_unlock(&in->lock);
    if (!found)
        stw_fail_out_of_memory();
    return found->bytes;
}

static void lock_all(stw_interner *interner)
{
    for (size_t index = 0; index < STW_COUNT_OF(interner->shards); index++)
        pthread_mutex_lock(&interner->shards[index].lock);
}

static void unlock_all(stw_interner *interner, bool had_memory)
{
    for (size_t index = 0; index < STW_COUNT_OF(interner->shards); index++)
        pthread_mutex_unlock(&interner->shards[index].lock);
    if (!had_memory)
        stw_fail_out_of_memory();
}

void stw_interner_reserve(stw_interner *interner, size_t more)
{
    size_t share = more / STW_COUNT_OF(interner->shards);
    bool has_memory = true;

    lock_all(interner);
    for (size_t index = 0; has_memory && index < STW_COUNT_OF(interner->shards); index++)
        has_memory = make_room(&interner->shards[index], &interner->bulk, share + share / 8);
    unlock_all(interner, has_memory);
}

/* Starts to fetch the value's bucket. */
static uint64_t hash_early(stw_interner *interner, stw_internable value)
{
    uint64_t hash = XXH3_64bits(value.bytes, value.size) & interner->hash_mask;
    const table *in = shard_of(interner, hash)->table;

    if (in)
        __builtin_prefetch(&in->buckets[home_of(in, (uint32_t)hash)]);
    return hash;
}

void stw_intern_each(stw_interner *interner, stw_internable *values, size_t count)
{
    uint64_t hashes[LOOKAHEAD];
    bool has_memory = true;

    lock_all(interner);
    for (size_t index = 0; index < STW_MIN(count, LOOKAHEAD); index++)
        hashes[index] = hash_early(interner, values[index]);
    for (size_t index = 0; has_memory && index < count; index++) {
        uint64_t hash = hashes[index % LOOKAHEAD];

        if (index + LOOKAHEAD < count)
            hashes[index % LOOKAHEAD] = hash_early(interner, values[index + LOOKAHEAD]);

        const entry *found = find_or_add(shard_of(interner, hash), &interner->bulk, (uint32_t)hash, values[index].bytes,
                                         values[index].size);

        has_memory = found != NULL;
        values[index].bytes = found ? found->bytes : NULL;
    }
    unlock_all(interner, has_memory);
}

int stw_by_name(const void *one, const void *other)
{
    return stw_compare_text(*(const stw_str *)one, *(const stw_str *)other);
}
