#include "io/read/pipeline.h"

#include <pthread.h>

#include "kernel/base/parallel.h"

enum {
    BATCH_SIZE = 256 << 10, /* stays in the core's own cache from the read to the last decoder */
    BATCHES_PER_THREAD = 4,
    MOST_THREADS = 16 /* more would only wait for their turn to cut */
};

typedef struct {
    stw_state_changes list;
    size_t applied;
    bool is_decoded, has_failed;
    stw_failure failure; /* it comes after the changes */
} batch;

typedef struct {
    stw_pipeline *pipeline;
    stw_arena *arena;
    stw_unwrapper unwrapper;
    stw_bytes buffer, envelope;
    STW_LIST(stw_piece) pieces;
    batch *batch;
    bool has_applied;
} worker;

struct stw_pipeline {
    stw_cutter *cutter;
    stw_applier *applier;
    size_t batch_size;
    worker **workers;
    size_t worker_count;

    pthread_mutex_t cutting; /* guards the cutter, and is taken before `lock` */
    bool is_exhausted;       /* no batch is left to begin */

    /* Guards all below, and is held only for moments. */
    pthread_mutex_t lock;
    pthread_cond_t batch_applied;
    batch *ring;
    size_t ring_size, begun, applied;
    bool is_applying; /* some thread has the applier */
    bool is_paused;   /* the next change is a Sync or a failure, which is for the caller's thread */
};

stw_pipeline *stw_pipeline_create(stw_cutter *cutter, stw_applier *applier)
{
    stw_arena *arena = cutter->window->source->arena;
    const stw_reader *reader = applier->reader;
    stw_pipeline *pipeline = STW_NEW(arena, stw_pipeline, 1);

    pipeline->cutter = cutter;
    pipeline->applier = applier;
    pipeline->batch_size = reader->batch_size ? reader->batch_size : BATCH_SIZE;
    pipeline->worker_count = (size_t)STW_MIN(STW_MAX(reader->threads, 1), MOST_THREADS);
    pipeline->workers = STW_NEW(arena, worker *, pipeline->worker_count);
    pipeline->ring_size = pipeline->worker_count > 1 ? BATCHES_PER_THREAD * pipeline->worker_count : 1;
    pipeline->ring = STW_NEW(arena, batch, pipeline->ring_size);
    for (size_t index = 0; index < pipeline->ring_size; index++)
        pipeline->ring[index].list.arena = stw_arena_child(arena);
    for (size_t index = 0; index < pipeline->worker_count; index++) {
        stw_arena *own = stw_arena_child(arena);

        pipeline->workers[index] = STW_NEW(own, worker, 1);
        *pipeline->workers[index] = (worker){pipeline, own, .unwrapper = stw_make_unwrapper(own, applier->name)};
    }
    pthread_mutex_init(&pipeline->cutting, NULL);
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->batch_applied, NULL);
    return pipeline;
}

void stw_pipeline_release(stw_pipeline *pipeline)
{
    for (size_t index = 0; index < pipeline->worker_count; index++)
        stw_unwrapper_release(&pipeline->workers[index]->unwrapper);
    for (size_t index = 0; index < pipeline->ring_size; index++)
        stw_arena_release(&pipeline->ring[index].list.held_bytes);
    pthread_mutex_destroy(&pipeline->cutting);
    pthread_mutex_destroy(&pipeline->lock);
    pthread_cond_destroy(&pipeline->batch_applied);
}

static void cut_batch(void *context)
{
    worker *self = context;
    stw_cutter *cutter = self->pipeline->cutter;
    stw_piece piece;

    stw_window_fill(cutter->window, &self->buffer, self->pipeline->batch_size);
    while (stw_cut(cutter, &self->unwrapper, &piece)) {
        if (piece.ends_list) {
            self->envelope.count = 0;
            stw_append_bytes(self->arena, &self->envelope, piece.span.text.bytes, piece.span.text.size);
            piece.span.text.bytes = self->envelope.items;
        }
        STW_PUSH(self->arena, self->pieces, piece);
        if (piece.ends_list)
            return;
    }
    self->pipeline->is_exhausted =
        cutter->window->is_dry || cutter->finding == STW_FOUND_YAML || cutter->finding == STW_FOUND_PACKED;
}

static void decode_batch(void *context)
{
    worker *self = context;

    stw_unwrap(&self->unwrapper, self->pieces.items, self->pieces.count, &self->batch->list);
}

static batch *next_to_apply(const stw_pipeline *pipeline)
{
    batch *next = &pipeline->ring[pipeline->applied % pipeline->ring_size];

    return pipeline->applied < pipeline->begun && next->is_decoded ? next : NULL;
}

static bool apply_batch(worker *self, batch *next, bool is_own_thread)
{
    return stw_apply(self->pipeline->applier, &self->unwrapper, &next->list, &next->applied, is_own_thread) &&
           !next->has_failed;
}

static void apply_as_worker(void *context)
{
    worker *self = context;

    self->has_applied = apply_batch(self, self->batch, false);
}

/* Returns whether the batch is done with. */
static bool try_to_apply(worker *self, batch *next)
{
    stw_failure failure;

    self->batch = next;
    if (stw_try(&failure, apply_as_worker, self))
        return self->has_applied;
    next->failure = failure;
    next->list.changes.count = next->applied;
    next->has_failed = true;
    return false;
}

/* Called with the lock held, which it lets go of while it applies a batch. */
static void catch_up(worker *self)
{
    stw_pipeline *pipeline = self->pipeline;

    pipeline->is_applying = true;
    for (batch *next; !pipeline->is_paused && (next = next_to_apply(pipeline));) {
        pthread_mutex_unlock(&pipeline->lock);

        bool is_done = try_to_apply(self, next);

        pthread_mutex_lock(&pipeline->lock);
        pipeline->applied += is_done;
        pipeline->is_paused = !is_done;
        pthread_cond_broadcast(&pipeline->batch_applied);
    }
    pipeline->is_applying = false;
}

/* Null once the pipeline is paused. */
static batch *begin_batch(stw_pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->is_paused && pipeline->begun - pipeline->applied == pipeline->ring_size)
        pthread_cond_wait(&pipeline->batch_applied, &pipeline->lock);

    batch *own = pipeline->is_paused ? NULL : &pipeline->ring[pipeline->begun++ % pipeline->ring_size];

    if (own)
        own->is_decoded = false;
    pthread_mutex_unlock(&pipeline->lock);
    return own;
}

/* Returns whether there was a batch to cut. */
static bool take_turn_to_cut(worker *self)
{
    stw_pipeline *pipeline = self->pipeline;

    pthread_mutex_lock(&pipeline->cutting);
    self->batch = pipeline->is_exhausted ? NULL : begin_batch(pipeline);
    if (self->batch) {
        self->pieces.count = 0;
        self->batch->has_failed = !stw_try(&self->batch->failure, cut_batch, self);
        pipeline->is_exhausted |= self->batch->has_failed;
    }
    pthread_mutex_unlock(&pipeline->cutting);
    return self->batch != NULL;
}

static void work(void *context, size_t index, int thread)
{
    stw_pipeline *pipeline = context;
    worker *self = pipeline->workers[index];

    (void)thread;
    while (take_turn_to_cut(self)) {
        self->batch->has_failed |= !stw_try(&self->batch->failure, decode_batch, self);
        pthread_mutex_lock(&pipeline->lock);
        self->batch->is_decoded = true;
        if (!pipeline->is_applying)
            catch_up(self);
        pthread_mutex_unlock(&pipeline->lock);
    }
}

void stw_pipeline_run(stw_pipeline *pipeline)
{
    stw_window *window = pipeline->cutter->window;
    worker *first = pipeline->workers[0];

    for (size_t index = 0; index < pipeline->worker_count; index++)
        stw_unwrapper_serve(&pipeline->workers[index]->unwrapper, pipeline->applier->reader);
    pipeline->is_exhausted = false;
    stw_window_fill(window, &first->buffer, pipeline->batch_size);
    while (!pipeline->is_exhausted) {
        size_t threads = window->is_dry ? 1 : pipeline->worker_count;

        pipeline->is_paused = false;
        stw_parallel_for((int)threads, threads, work, pipeline);
        while (next_to_apply(pipeline) && apply_batch(first, next_to_apply(pipeline), true))
            pipeline->applied++;
        if (next_to_apply(pipeline))
            stw_fail_again(&next_to_apply(pipeline)->failure);
    }
}
