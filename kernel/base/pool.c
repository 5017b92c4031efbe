#include "kernel/base/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SHARD_BITS = 4,
    FIRST_CAPACITY = 64
};

typedef struct {
    uint32_t hash, size;
    char bytes[];
} entry;

/* Readers take no lock: a slot is written once, and a table that has been outgrown stays in the arena. */
typedef struct {
    size_t capacity;
    _Atomic(const entry *) slots[];
} table;

typedef struct {
    _Alignas(64) _Atomic(table *) table;
    _Alignas(64) pthread_mutex_t lock;
    size_t count;
    stw_arena arena;
} shard;

struct stw_pool {
    shard shards[1 << SHARD_BITS];
    uint64_t hash_mask;
};

stw_pool *stw_pool_create(void)
{
    stw_pool *pool = aligned_alloc(_Alignof(stw_pool), sizeof *pool);

    if (!pool)
        stw_fail_out_of_memory();
    *pool = (stw_pool){.hash_mask = UINT64_MAX};
    for (size_t index = 0; index < STW_COUNT_OF(pool->shards); index++)
        pthread_mutex_init(&pool->shards[index].lock, NULL);
    return pool;
}

void stw_pool_destroy(stw_pool *pool)
{
    for (size_t index = 0; pool && index < STW_COUNT_OF(pool->shards); index++) {
        pthread_mutex_destroy(&pool->shards[index].lock);
        stw_arena_release(&pool->shards[index].arena);
    }
    free(pool);
}

void stw_pool_force_collisions(stw_pool *pool)
{
    pool->hash_mask = 0;
}

size_t stw_pool_size(const stw_pool *pool)
{
    size_t size = 0;

    for (size_t index = 0; index < STW_COUNT_OF(pool->shards); index++)
        size += pool->shards[index].arena.size;
    return size;
}

static const entry *find(const table *in, uint32_t hash, const void *bytes, size_t size)
{
    for (size_t index = hash; in; index++) {
        const entry *each = atomic_load_explicit(&in->slots[index & (in->capacity - 1)], memory_order_acquire);

        if (!each || (each->hash == hash && each->size == size && memcmp(each->bytes, bytes, size) == 0))
            return each;
    }
    return NULL;
}

static void publish(table *in, const entry *added)
{
    size_t index = added->hash;

    while (atomic_load_explicit(&in->slots[index & (in->capacity - 1)], memory_order_relaxed))
        index++;
    atomic_store_explicit(&in->slots[index & (in->capacity - 1)], added, memory_order_release);
}

static bool make_room(shard *in)
{
    const table *old = in->table;

    if (old && 2 * in->count < old->capacity)
        return true;

    size_t capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
    table *grown = stw_allocate_or_null(&in->arena, sizeof *grown + capacity * sizeof(entry *));

    if (!grown)
        return false;
    grown->capacity = capacity;
    for (size_t index = 0; old && index < old->capacity; index++) {
        const entry *each = atomic_load_explicit(&old->slots[index], memory_order_relaxed);

        if (each)
            publish(grown, each);
    }
    in->table = grown;
    return true;
}

/* Called with the lock held. Returns null for want of memory. */
static const entry *add(shard *in, uint32_t hash, const void *bytes, size_t size)
{
    entry *added =
        size < UINT32_MAX && make_room(in) ? stw_allocate_or_null(&in->arena, sizeof *added + size + 1) : NULL;

    if (!added)
        return NULL;
    *added = (entry){.hash = hash, .size = (uint32_t)size};
    memcpy(added->bytes, bytes, size);
    publish(in->table, added);
    in->count++;
    return added;
}

const void *stw_intern(stw_pool *pool, const void *bytes, size_t size)
{
    if (!size)
        bytes = "";

    uint64_t hash = XXH3_64bits(bytes, size) & pool->hash_mask;
    shard *in = &pool->shards[hash >> (64 - SHARD_BITS)];
    const entry *found = find(in->table, (uint32_t)hash, bytes, size);

    if (found)
        return found->bytes;
    pthread_mutex_lock(&in->lock);
    found = find(in->table, (uint32_t)hash, bytes, size);
    if (!found)
        found = add(in, (uint32_t)hash, bytes, size);
    pthread_mutex_unlock(&in->lock);
    if (!found)
        stw_fail_out_of_memory();
    return found->bytes;
}

int stw_by_name(const void *one, const void *other)
{
    return stw_compare_text(*(const stw_str *)one, *(const stw_str *)other);
}
