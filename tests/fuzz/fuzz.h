/* What every fuzz target does with its input. run.py runs the targets. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/stowage.h"
#include "io/packed/pack.h"
#include "io/packed/rebuild.h"
#include "io/read/read.h"
#include "io/syntax/parser.h"

typedef struct {
    stw_text input;
    stw_arena arena;
    stw_state state, unpacked;
    stw_reader reader;
    stw_stream *stream;
    stw_interner *fresh;
    stw_bytes packed;
} trial;

static inline void collect(void *context, const void *bytes, size_t size)
{
    trial *each = context;

    stw_append_bytes(&each->arena, &each->packed, bytes, size);
}

/* Small batches and feeds make a small input take the paths of a large one. */
static inline void read_in_bits(void *context)
{
    trial *each = context;
    size_t step = 61 + each->input.size % 509;

    each->reader = (stw_reader){.state = &each->state, .threads = 1, .batch_size = 97};
    each->stream = stw_stream_create(&each->reader, "fuzz");
    for (size_t at = 0; at < each->input.size; at += step)
        stw_stream_feed(each->stream, each->input.bytes + at, STW_MIN(step, each->input.size - at));
    stw_stream_end(each->stream);
}

static inline void pack_twice(void *context)
{
    trial *each = context;

    stw_pack(&each->state, collect, each);

    stw_bytes first = each->packed;

    each->packed = (stw_bytes){0};
    stw_read_bytes(&(stw_reader){.state = &each->unpacked, .threads = 1}, first.items, first.count, "packed");
    stw_state_rebuild(&each->unpacked, each->fresh);
    stw_pack(&each->unpacked, collect, each);
    if (each->packed.count != first.count || memcmp(each->packed.items, first.items, first.count) != 0)
        stw_fail("packing, unpacking and rebuilding changed the state");
}

static inline void check_round_trip(stw_text input)
{
    stw_interner *interner = stw_interner_create();
    trial each = {
        .input = input, .state.interner = interner, .unpacked.interner = interner, .fresh = stw_interner_create()};
    stw_failure failure;

    if (stw_try(&failure, read_in_bits, &each) && !stw_try(&failure, pack_twice, &each)) {
        fprintf(stderr, "%s\n", failure.message);
        abort();
    }
    stw_stream_destroy(each.stream);
    stw_state_release(&each.state);
    stw_state_release(&each.unpacked);
    stw_arena_release(&each.arena);
    stw_interner_destroy(each.fresh);
    stw_interner_destroy(interner);
}

static inline void ask(stw_session *session, const char *command)
{
    char *document = NULL;

    stw_run(session, command, &document, NULL);
    stw_free(document);
}

/* The input is its own release. */
static inline void roll_out(stw_session *session, stw_text input)
{
    FILE *file = tmpfile();
    char path[32];

    if (!file || fwrite(input.bytes, 1, input.size, file) != input.size || fflush(file) != 0)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    stw_set(session, "add", path);
    stw_set(session, "release-namespace", input.size % 2 ? "default" : "other");
    ask(session, "rollout");
    fclose(file);
}

static inline void plan_from(stw_text input)
{
    static const char *const formats[] = {"json", "json", "json", "text", "html", "json", "prometheus"};
    stw_session *session = stw_create();

    stw_set(session, "threads", "1");
    stw_set(session, "now", "2026-01-01T00:00:00Z");
    stw_set(session, "output", formats[input.size % STW_COUNT_OF(formats)]);
    stw_set(session, "each-of", "node");
    if (stw_feed_bytes(session, input.bytes, input.size) == STW_OK) {
        ask(session, "plan");
        ask(session, input.size % 5 ? "survive" : "savings");
        roll_out(session, input);
    }
    stw_destroy(session);
}

static inline int fuzz(const void *bytes, size_t size)
{
    check_round_trip((stw_text){bytes, size});
    plan_from((stw_text){bytes, size});
    return 0;
}
