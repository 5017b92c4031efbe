/* A stream is read in batches of blocks. A wave is a batch's neighbouring blocks of one table: threads decode those
 * side by side, each into its final place, and one of them cuts the next batch meanwhile. The first fault in the stream
 * is the one that is told, so threads decide nothing. */
#include "io/packed/unpack.h"

#include <stdlib.h>

#include "io/packed/records.h"
#include "kernel/base/parallel.h"

enum {
    MOST_PODS_EXPECTED = 1 << 22,
    MANY_PODS = 1 << 16,  /* whose room takes several huge pages */
    MOST_THREADS = 16,    /* more would only wait for the cutting */
    SHORT_WAVE = 64 << 10 /* in bytes: it is over before another thread has woken */
};

typedef struct {
    stw_bytes buffer; /* in the source's arena */
    stw_arena arena;
    stw_packed_blocks blocks;
    bool has_failed;
    stw_failure failure; /* it comes after the blocks */
} batch;

struct stw_unpacker {
    stw_records records;
    stw_state *state;
    size_t *changes;
    int threads;
    stw_arena arena, *source_arena;
    stw_packed_values values[STW_VALUE_TABLE_COUNT];
    stw_block_decoder *decoders[MOST_THREADS]; /* by worker, once the header is read */
    batch batches[2], *latest;                 /* the window lies in the latest's buffer */
};

typedef struct {
    stw_unpacker *unpacker;
    stw_packed_block *blocks;
    size_t count, entries, bytes;
    bool cuts_ahead; /* its first task is to cut the next batch */
    bool copies_keys;
} wave;

stw_unpacker *stw_unpacker_create(const stw_packed_format *format, stw_state *state, size_t *changes,
                                  stw_window *window, int threads)
{
    stw_unpacker *unpacker = aligned_alloc(_Alignof(stw_unpacker), sizeof *unpacker);

    if (!unpacker)
        stw_fail_out_of_memory();
    *unpacker = (stw_unpacker){.state = state, .threads = STW_MIN(STW_MAX(threads, 1), MOST_THREADS)};
    unpacker->changes = changes;
    unpacker->source_arena = window->source->arena;
    unpacker->latest = unpacker->batches;
    stw_start_records(&unpacker->records, format, window);
    return unpacker;
}

void stw_unpacker_destroy(stw_unpacker *unpacker)
{
    if (!unpacker)
        return;
    for (batch *each = unpacker->batches; each < unpacker->batches + STW_COUNT_OF(unpacker->batches); each++) {
        stw_give_back(unpacker->source_arena, each->buffer.items, each->buffer.capacity);
        stw_arena_release(&each->arena);
    }
    stw_arena_release(&unpacker->arena);
    free(unpacker);
}

static void cut_blocks(void *context)
{
    stw_unpacker *unpacker = context;
    batch *into = unpacker->latest;

    into->blocks.count = 0;
    stw_cut_blocks(&unpacker->records, &into->buffer, &into->arena, &into->blocks);
}

static void cut_batch(stw_unpacker *unpacker)
{
    unpacker->latest->has_failed = !stw_try(&unpacker->latest->failure, cut_blocks, unpacker);
}

static void start_decoding(stw_unpacker *unpacker)
{
    stw_state *state = unpacker->state;
    size_t pods = STW_MIN(unpacker->records.pods, MOST_PODS_EXPECTED);
    int threads = pods > MANY_PODS ? unpacker->threads : 1;

    stw_state_reserve_using(state, STW_PODS, pods, threads);
    stw_interner_reserve(state->interner, pods / 2, threads); /* a real cluster has about so many other values */
    for (size_t table = 0; table < STW_VALUE_TABLE_COUNT; table++)
        STW_PUSH(&unpacker->arena, unpacker->values[table], NULL);
    for (int worker = 0; worker < unpacker->threads; worker++) {
        stw_arena *own = stw_arena_child(&unpacker->arena);

        unpacker->decoders[worker] = STW_NEW(own, stw_block_decoder, 1);
        *unpacker->decoders[worker] = (stw_block_decoder){own,
                                                          unpacker->records.format,
                                                          unpacker->records.version,
                                                          state->interner,
                                                          stw_intern(state->interner, "", 0),
                                                          .values = unpacker->values};
    }
}

static void do_task(void *context, size_t index, int worker)
{
    const wave *work = context;

    if (work->cuts_ahead && !index) {
        cut_batch(work->unpacker);
        return;
    }

    stw_packed_block *block = &work->blocks[index - work->cuts_ahead];

    if (block->table < STW_VALUE_TABLE_COUNT)
        stw_decode_values(work->unpacker->decoders[worker], block);
    else
        stw_decode_objects(work->unpacker->decoders[worker], block, work->copies_keys);
}

static void decode(wave *work, char *into, size_t entry_size)
{
    for (size_t index = 0; index < work->count; into += work->blocks[index++].entries * entry_size)
        work->blocks[index].into = into;
    stw_parallel_for(work->cuts_ahead || work->bytes > SHORT_WAVE ? work->unpacker->threads : 1,
                     work->cuts_ahead + work->count, do_task, work);
}

static void load_values(wave *work, stw_packed_values *values)
{
    STW_RESERVE(&work->unpacker->arena, *values, work->entries);
    decode(work, (char *)&values->items[values->count], sizeof *values->items);
    values->count += work->entries;
}

static void intern_keys(stw_interner *interner, const stw_packed_block *block)
{
    for (size_t index = 0; index < block->rows; index++) {
        stw_str *key = (stw_str *)((char *)block->into + index * block->schema.row_size);

        *key = stw_intern(interner, *key, stw_size(*key));
    }
}

/* Pods are most of a stream. As long as they are in order, their keys need no place in the interner's hash table. */
static void load_objects(wave *work, stw_kind kind)
{
    stw_state *state = work->unpacker->state;
    bool is_adopted = true;

    work->copies_keys = kind == STW_PODS && stw_state_is_in_order(state, kind);
    decode(work, stw_state_room(state, kind, work->entries), stw_row_size(kind));
    for (const stw_packed_block *block = work->blocks; block < work->blocks + work->count; block++) {
        /* Once keys have been interned, a later block's copies may be second ones. */
        is_adopted = is_adopted && block->keys_rise && stw_adopt_texts(state->interner, block->keys);
        if (work->copies_keys && !is_adopted)
            intern_keys(state->interner, block);
        stw_state_put_rows(state, kind, block->into, block->rows, block->keys_rise);
    }
    *work->unpacker->changes += work->entries;
}

static wave wave_at(stw_unpacker *unpacker, const stw_packed_blocks *blocks, size_t first)
{
    wave found = {unpacker, .blocks = &blocks->items[first]};

    for (; first + found.count < blocks->count && found.blocks[found.count].table == found.blocks->table;
         found.count++) {
        found.entries += found.blocks[found.count].entries;
        found.bytes += found.blocks[found.count].size;
    }
    return found;
}

/* Returns whether it has cut another batch. */
static bool load_batch(stw_unpacker *unpacker)
{
    const batch *own = unpacker->latest;
    bool has_next = own->blocks.count && !own->has_failed && !unpacker->records.has_ended;

    if (own->blocks.count && !unpacker->decoders[0])
        start_decoding(unpacker);
    if (has_next)
        unpacker->latest = &unpacker->batches[own == unpacker->batches];
    for (size_t first = 0; first < own->blocks.count;) {
        wave work = wave_at(unpacker, &own->blocks, first);
        size_t table = work.blocks->table;

        first += work.count;
        work.cuts_ahead = has_next && first == own->blocks.count;
        if (table < STW_VALUE_TABLE_COUNT)
            load_values(&work, &unpacker->values[table]);
        else
            load_objects(&work, (stw_kind)(table - STW_VALUE_TABLE_COUNT));
    }
    if (own->has_failed)
        stw_fail_again(&own->failure);
    return has_next;
}

bool stw_unpack(stw_unpacker *unpacker, stw_bytes *buffer)
{
    cut_batch(unpacker);
    while (load_batch(unpacker))
        continue;
    if (!unpacker->records.has_ended)
        return false;

    stw_bytes spare = *buffer;

    *buffer = unpacker->latest->buffer;
    unpacker->latest->buffer = spare;
    return true;
}
