/* Interning many values at once. */
#include "kernel/base/interner_parts.h"

enum {
    BATCH = 1024, /* values whose buckets stay in the cache from being searched to being written */
    TEXTS_A_MARK = 16
};

/* Those of a batch of values that the interner lacks. */
typedef struct {
    size_t count, bytes;
    stw_internable *values[BATCH];
    uint64_t hashes[BATCH];
} strangers;

/* Hashes the values, and starts to fetch their signs. */
static void hash_all(const stw_interner *interner, const stw_internable *values, size_t count, uint64_t *hashes)
{
    for (size_t index = 0; index < count; index++)
        prefetch_signs(interner, hashes[index] = hash_of(interner, values[index]));
}

/* Whether the value may be in a table. If so, or if it is to be added, this starts to fetch its bucket. */
static bool is_signed(const stw_interner *interner, uint64_t hash, bool will_add)
{
    const table *in = interner->shards[shard_number(hash)].table;

    if (!in)
        return false;

    size_t home = home_of(in, (uint32_t)hash);
    bool has_sign = !(sign_of((uint32_t)hash) & ~atomic_load_explicit(&in->signs[home], memory_order_relaxed));

    if (will_add || has_sign)
        stw_prefetch(&in->buckets[home]);
    return has_sign;
}

/* Gives each known value its interned bytes, and lists the others. It takes no lock. Unless they will be added, it
 * passes over the adopted texts. */
static void sort_out(const stw_interner *interner, stw_internable *values, size_t count, bool will_add,
                     strangers *found)
{
    bool may_be_known[BATCH];

    hash_all(interner, values, count, found->hashes);
    for (size_t index = 0; index < count; index++)
        may_be_known[index] = is_signed(interner, found->hashes[index], will_add);
    found->count = found->bytes = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t hash = found->hashes[index];
        const entry *known = may_be_known[index] ? find_hashed(interner, hash, values[index]) : NULL;

        if (!known && will_add)
            known = stw_find_adopted(interner, values[index]);
        if (known) {
            values[index].bytes = known->bytes;
            continue;
        }
        found->values[found->count] = &values[index];
        found->hashes[found->count++] = hash;
        found->bytes += footprint_of(values[index].size);
    }
}

/* Puts a copy in place of each, one after another, with an entry of size 0 after them. */
static void copy_strangers(stw_interner *interner, const strangers *found)
{
    if (!found->count)
        return;

    store *own = stw_lock_a_store(interner);
    char *memory = stw_allocate_or_null(&own->arena, ENTRY_OFFSET + found->bytes + sizeof(entry));

    for (size_t index = 0, offset = ENTRY_OFFSET; memory && index < found->count; index++) {
        found->values[index]->bytes = write_entry(memory + offset, *found->values[index])->bytes;
        offset += footprint_of(found->values[index]->size);
    }
    pthread_mutex_unlock(&own->lock);
    if (!memory)
        stw_fail_out_of_memory();
}

/* Called with the shard's lock held, which it lets go of. `next` leads from each of its strangers to another, plus one.
 */
static void add_to_shard(stw_interner *interner, shard *in, const strangers *found, const uint16_t *next, size_t first)
{
    bool has_memory = true;

    for (size_t link = first; link && has_memory; link = next[link - 1]) {
        stw_internable *value = found->values[link - 1];
        const entry *added = stw_find_or_add(interner, found->hashes[link - 1], *value, entry_of(value->bytes));

        has_memory = added != NULL;
        value->bytes = added ? added->bytes : NULL;
    }
    pthread_mutex_unlock(&in->lock);
    if (!has_memory)
        stw_fail_out_of_memory();
}

/* Takes each shard's lock once. One that another thread holds is left until last, as waiting means going to sleep. */
static void add_strangers(stw_interner *interner, const strangers *found)
{
    uint16_t firsts[SHARD_COUNT] = {0}, next[BATCH];

    for (size_t index = 0; index < found->count; index++) {
        next[index] = firsts[shard_number(found->hashes[index])];
        firsts[shard_number(found->hashes[index])] = (uint16_t)(index + 1);
    }
    for (int waits = 0; waits < 2; waits++) {
        for (size_t number = 0; number < SHARD_COUNT; number++) {
            shard *in = &interner->shards[number];

            if (firsts[number] && (waits ? pthread_mutex_lock(&in->lock) : pthread_mutex_trylock(&in->lock)) == 0) {
                add_to_shard(interner, in, found, next, firsts[number]);
                firsts[number] = 0;
            }
        }
    }
}

void stw_intern_each(stw_interner *interner, stw_internable *values, size_t count)
{
    strangers found;

    for (size_t first = 0; first < count; first += BATCH) {
        sort_out(interner, &values[first], STW_MIN(count - first, BATCH), true, &found);
        copy_strangers(interner, &found);
        add_strangers(interner, &found);
    }
}

stw_copied_texts stw_copy_texts(stw_interner *interner, stw_internable *texts, size_t count)
{
    store *own = stw_lock_a_store(interner);
    stw_str *marks = stw_allocate_or_null(&own->arena, (count / TEXTS_A_MARK + 1) * sizeof *marks);
    stw_copied_texts copies = {.marks = marks};
    strangers found;

    pthread_mutex_unlock(&own->lock);
    if (!marks)
        stw_fail_out_of_memory();
    for (size_t first = 0; first < count; first += BATCH) {
        sort_out(interner, &texts[first], STW_MIN(count - first, BATCH), false, &found);
        copy_strangers(interner, &found);
        for (size_t index = 0; index < found.count; index += TEXTS_A_MARK)
            marks[copies.mark_count++] = found.values[index]->bytes;
        copies.last = found.count ? found.values[found.count - 1]->bytes : copies.last;
    }
    return copies;
}

bool stw_adopt_texts(stw_interner *interner, stw_copied_texts copies)
{
    if (!copies.mark_count)
        return true;
    if (!stw_size(copies.marks[0]) || stw_compare_text(interner->last_adopted, copies.marks[0]) >= 0)
        return false;
    for (size_t index = 0; index < copies.mark_count; index++)
        STW_PUSH(&interner->arena, interner->marks, copies.marks[index]);
    interner->last_adopted = copies.last;
    return true;
}
