#include "io/write/long_list.h"

#include "io/bytes/buffer.h"
#include "kernel/base/parallel.h"

enum {
    MOST_THREADS = 8,       /* more would only wait for the output */
    STRETCHES_A_THREAD = 4, /* in a round */
    FEW_STRETCHES = 64      /* which do not repay the memory for their bytes */
};

typedef struct {
    stw_arena *arena;
    stw_output *output;
    stw_bytes bytes;
} stretch;

/* While one round's stretches are encoded, those of the round before are handed on. */
typedef struct {
    const stw_emitter *emitter;
    const stw_long_list *list;
    size_t first; /* item of the round */
    stretch *encoding, *encoded;
    size_t encoded_count;
} writing;

static void emit_items(stw_emitter *emitter, const stw_long_list *list, size_t first, size_t end)
{
    const char *items = list->items;
    size_t ahead = 1 + list->stretch / 256; /* about a kilobyte of output */

    for (size_t index = first; index < end; index++) {
        if (index + ahead < end)
            list->prefetch(items + (index + ahead) * list->item_size);
        list->emit(emitter, items + index * list->item_size);
    }
}

static void keep(void *context, const char *bytes, size_t size)
{
    stretch *own = context;

    stw_append_bytes(own->arena, &own->bytes, bytes, size);
}

static stretch *new_stretches(stw_arena *arena, size_t count)
{
    stretch *made = STW_NEW(arena, stretch, count);

    for (stretch *each = made; each < made + count; each++) {
        each->arena = stw_arena_child(arena);
        each->output = stw_output_create(each->arena, keep, each);
    }
    return made;
}

static void hand_on(writing *work)
{
    for (size_t index = 0; index < work->encoded_count; index++) {
        stretch *each = &work->encoded[index];

        stw_put(work->emitter->output, each->bytes.items, each->bytes.count);
        each->bytes.count = 0;
    }
    work->encoded_count = 0;
}

static void encode(void *context, size_t index, int worker)
{
    writing *work = context;
    size_t first = work->first + index * work->list->stretch;
    stw_emitter own = {work->emitter->encoding, work->encoding[index].output, work->emitter->depth,
                       .after_value = first > 0};

    if (worker == 0) /* the caller's thread */
        hand_on(work);
    emit_items(&own, work->list, first, STW_MIN(first + work->list->stretch, work->list->count));
    stw_output_flush(own.output);
}

static void emit_in_rounds(stw_emitter *emitter, const stw_long_list *list)
{
    int threads = STW_MIN(emitter->threads, MOST_THREADS);
    size_t round = (size_t)threads * STRETCHES_A_THREAD;
    stw_arena *scratch = stw_arena_child(emitter->output->arena);
    writing work = {emitter, list, 0, new_stretches(scratch, round), .encoded = new_stretches(scratch, round)};

    for (; work.first < list->count; work.first += round * list->stretch) {
        size_t count = STW_MIN(round, (list->count - work.first + list->stretch - 1) / list->stretch);
        stretch *spare = work.encoded;

        stw_parallel_for(threads, count, encode, &work);
        hand_on(&work);
        work.encoded = work.encoding;
        work.encoded_count = count;
        work.encoding = spare;
    }
    hand_on(&work);
    stw_arena_release(scratch);
}

void stw_emit_long_list(stw_emitter *emitter, const stw_long_list *list)
{
    stw_open_array(emitter, list->count);
    if (emitter->threads > 1 && list->count > FEW_STRETCHES * list->stretch)
        emit_in_rounds(emitter, list);
    else
        emit_items(emitter, list, 0, list->count);
    stw_close_array(emitter);
}
