/* What an interner is made of. Only for its two source files. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "kernel/base/bits.h"
#include "kernel/base/interner.h"
#include "kernel/base/list.h"
#include "kernel/base/prefetch.h"

enum {
    SHARD_BITS = 4,
    BUCKET_SLOTS = 5,
    MEAN_BUCKET_LOAD = 3, /* past which a table grows */
    SMALL_ARENA = 1 << 20,
    SMALL_TABLE = 256, /* buckets */
    SHARD_COUNT = 1 << SHARD_BITS,
    STORE_COUNT = 16
};

/* It stands at ENTRY_OFFSET from a multiple of 8, so that its bytes are aligned. */
#define ENTRY_OFFSET sizeof(uint32_t)

typedef struct {
    uint32_t size;
    char bytes[];
} entry;

/* One cache line, so that a search touches no entry but the one it finds. A full bucket spills into the next. */
typedef struct {
    _Alignas(STW_CACHE_LINE) _Atomic(uint32_t) count;
    _Atomic(uint32_t) hashes[BUCKET_SLOTS];
    const entry *entries[BUCKET_SLOTS];
} bucket;

/* Readers take no lock: a slot is written once, and a table that has been outgrown stays in the arena. */
typedef struct {
    size_t size;
    _Atomic(uint32_t) *signs; /* by home bucket: a far smaller array, which rules out most strangers */
    bucket buckets[];
} table;

typedef struct {
    _Alignas(STW_CACHE_LINE) _Atomic(table *) table;
    _Alignas(STW_CACHE_LINE) pthread_mutex_t lock;
    size_t count;
    stw_arena arena;
    stw_arena large; /* for single values, once they are enough to fill huge pages */
} shard;

/* Memory for tables, and for values that come many at once, which then lie in their order. A thread takes the first
 * that is free and keeps it while it writes, so that no two threads wait for the same new page. */
typedef struct {
    _Alignas(STW_CACHE_LINE) pthread_mutex_t lock;
    stw_arena arena;
} store;

struct stw_interner {
    shard shards[SHARD_COUNT];
    store stores[STORE_COUNT];
    uint64_t hash_mask;

    /* Of the adopted texts. The others follow their marks in memory, up to an entry of size 0. */
    STW_LIST(stw_str) marks;
    stw_str last_adopted;
    stw_arena arena;
};

/* The caller unlocks it. */
store *stw_lock_a_store(stw_interner *interner);

/* Returns null if it is none of the adopted texts. */
const entry *stw_find_adopted(const stw_interner *interner, stw_internable value);

/* Called with its shard's lock held. `copy` is null if there is none yet. Returns null for want of memory. */
const entry *stw_find_or_add(stw_interner *interner, uint64_t hash, stw_internable value, const entry *copy);

static inline size_t home_of(const table *in, uint32_t hash)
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
        uint32_t matches = 0;

        /* All slots are compared, since no branch on their number could be predicted. */
        for (uint32_t slot = 0; slot < BUCKET_SLOTS; slot++)
            matches |= (uint32_t)(atomic_load_explicit(&each->hashes[slot], memory_order_relaxed) == hash) << slot;
        STW_EACH_BIT (slot, matches & (stw_bit(count) - 1), 0)
            if (each->entries[slot]->size == size && memcmp(each->entries[slot]->bytes, bytes, size) == 0)
                return each->entries[slot];
        if (count < BUCKET_SLOTS)
            return NULL;
    }
}

static inline uint32_t sign_of(uint32_t hash)
{
    return 1U << (hash & 31) | 1U << (hash >> 5 & 31);
}

static inline uint64_t hash_of(const stw_interner *interner, stw_internable value)
{
    return XXH3_64bits(value.bytes, value.size) & interner->hash_mask;
}

static inline size_t shard_number(uint64_t hash)
{
    return hash >> (64 - SHARD_BITS);
}

static inline const entry *find_hashed(const stw_interner *interner, uint64_t hash, stw_internable value)
{
    return find(interner->shards[shard_number(hash)].table, (uint32_t)hash, value.bytes, value.size);
}

static inline void prefetch_signs(const stw_interner *interner, uint64_t hash)
{
    const table *in = interner->shards[shard_number(hash)].table;

    if (in)
        stw_prefetch(&in->signs[home_of(in, (uint32_t)hash)]);
}

static inline size_t footprint_of(size_t size)
{
    return (sizeof(entry) + size + 1 + 7) & ~(size_t)7;
}

static inline const entry *entry_of(const void *bytes)
{
    return (const entry *)bytes - 1;
}

/* The memory is zeros. */
static inline const entry *write_entry(void *memory, stw_internable value)
{
    entry *written = memory;

    written->size = (uint32_t)value.size;
    memcpy(written->bytes, value.bytes, value.size);
    return written;
}
