/* One input, handed to the reader of each format in turn. */
#include <stdlib.h>

#include "io/packed/unpack.h"
#include "io/read/listings/listings.h"
#include "io/read/pipeline.h"
#include "io/read/stream.h"
#include "io/read/yaml_reader.h"

enum {
    LARGEST_FED_YAML = 128 << 20
};

struct stw_stream {
    stw_arena arena;
    stw_source source;
    stw_window window;
    stw_bytes buffer; /* the window's, outside the pipeline */
    stw_applier applier;

    stw_cutter cutter;
    stw_pipeline *pipeline;
    stw_unpacker *unpacker; /* within a packed stream */

    stw_yaml yaml;
    stw_unwrapper unwrapper;
    stw_state_changes changes;
};

static void take_yaml_piece(void *context, stw_piece piece)
{
    stw_stream *stream = context;
    size_t next = 0;

    stw_unwrap(&stream->unwrapper, &piece, 1, &stream->changes);
    stw_apply(&stream->applier, &stream->unwrapper, &stream->changes, &next, true);
}

static void assemble(void *context)
{
    stw_stream *stream = context;
    const char *name = stream->applier.name = stw_format(&stream->arena, "%s", stream->applier.name);

    stream->source = (stw_source){.arena = &stream->arena, .name = name, .descriptor = -1};
    stream->window = (stw_window){.source = &stream->source, .line = 1};
    stream->cutter = (stw_cutter){.window = &stream->window, .scan_json = stw_best_json_scan()};
    stream->unwrapper = stw_make_unwrapper(&stream->arena, name);
    stream->changes.arena = &stream->arena;
    stream->yaml =
        (stw_yaml){&stream->window, &stream->unwrapper, take_yaml_piece, stream, .largest = STW_LARGEST_OBJECT};
    stream->pipeline = stw_pipeline_create(&stream->cutter, &stream->applier);
}

stw_stream *stw_stream_create(stw_reader *reader, const char *name)
{
    stw_stream *stream = calloc(1, sizeof *stream);
    stw_failure failure;

    if (!stream)
        stw_fail_out_of_memory();
    stream->applier = (stw_applier){.reader = reader, .name = name};
    if (!stw_try(&failure, assemble, stream)) {
        stw_stream_destroy(stream);
        stw_fail_again(&failure);
    }
    return stream;
}

void stw_stream_destroy(stw_stream *stream)
{
    if (!stream)
        return;
    if (stream->pipeline)
        stw_pipeline_release(stream->pipeline);
    stw_unpacker_destroy(stream->unpacker);
    stw_yaml_release(&stream->yaml);
    stw_unwrapper_release(&stream->unwrapper);
    stw_applier_release(&stream->applier);
    stw_arena_release(&stream->changes.held_bytes);
    stw_arena_release(&stream->arena);
    free(stream);
}

/* libyaml cannot wait for bytes, so of an input that is fed it gets only whole documents. Returns whether something
 * else follows the YAML. */
static bool read_yaml(stw_stream *stream, size_t searched)
{
    stw_window *window = &stream->window;

    stw_unwrapper_serve(&stream->unwrapper, stream->applier.reader);
    if (stream->source.descriptor >= 0 || stream->source.is_final) {
        if (stw_read_machine_table(stream->applier.reader, &stream->unwrapper.decoder, window, &stream->buffer))
            stream->cutter.documents++;
        else
            stw_yaml_read(&stream->yaml, SIZE_MAX);
        return window->text.size > 0;
    }
    do {
        stw_window_fill(window, &stream->buffer, 64 << 10);

        size_t size = stw_whole_yaml_documents(window->text, searched);

        if (size)
            stw_yaml_read(&stream->yaml, size);
        searched = window->text.size;
        if (searched >= LARGEST_FED_YAML)
            stw_fail_at(stream->source.name, STW_YAML_SYNTAX, window->line,
                        "a YAML document is larger than the limit of 128 MiB for watch; use -o json");
    } while (!window->is_dry);
    return false;
}

/* Returns whether the packed stream has ended. */
static bool read_packed(stw_stream *stream)
{
    if (!stream->unpacker)
        stream->unpacker =
            stw_unpacker_create(&stw_newest_format, stream->applier.reader->state, &stream->applier.reader->changes,
                                &stream->window, stream->applier.reader->threads);
    if (!stw_unpack(stream->unpacker, &stream->buffer))
        return false;
    stw_unpacker_destroy(stream->unpacker);
    stream->unpacker = NULL;
    stream->cutter.documents++;
    return true;
}

/* Uses all the bytes that the source has. */
static void advance(stw_stream *stream)
{
    if (stream->cutter.finding == STW_FOUND_YAML && !read_yaml(stream, stream->window.text.size))
        return;
    while (stream->cutter.finding != STW_FOUND_PACKED || read_packed(stream)) {
        stream->cutter.finding = STW_FOUND_NOTHING;
        stw_pipeline_run(stream->pipeline);
        if (stream->cutter.finding == STW_FOUND_YAML && read_yaml(stream, 0))
            continue;
        if (stream->cutter.finding != STW_FOUND_PACKED)
            return;
    }
}

static size_t documents_of(const stw_stream *stream)
{
    return stream->cutter.documents + stream->yaml.documents;
}

static void advance_and_count(void *context)
{
    stw_stream *stream = context;
    stw_reader *reader = stream->applier.reader;
    size_t before = documents_of(stream);

    stream->source.on_progress = reader->on_progress;
    stream->source.progress_context = reader->context;
    stream->source.progress_thread = pthread_self();
    advance(stream);
    reader->documents += documents_of(stream) - before;
    if (stream->source.is_final && stream->applier.relisted)
        stw_fail("%s: the input is cut short: a Relist of %s is followed by no list and no Sync", stream->source.name,
                 stw_kind_name((stw_kind)__builtin_ctzll(stream->applier.relisted)));
}

void stw_stream_feed(stw_stream *stream, const void *bytes, size_t size)
{
    stream->source.given = (stw_text){bytes, size};
    advance_and_count(stream);
}

void stw_stream_end(stw_stream *stream)
{
    stream->source.is_final = true;
    advance_and_count(stream);
}

bool stw_stream_is_midway(const stw_stream *stream)
{
    return stream->cutter.in_list || stream->unpacker || stream->applier.relisted;
}

void stw_read_whole(stw_reader *reader, const char *name, int descriptor, stw_text bytes)
{
    stw_stream *stream = stw_stream_create(reader, name);
    stw_failure failure;

    stream->source.descriptor = descriptor;
    stream->source.given = bytes;
    stream->source.is_final = descriptor < 0;

    bool succeeded = stw_try(&failure, advance_and_count, stream);

    stw_stream_destroy(stream);
    if (!succeeded)
        stw_fail_again(&failure);
}
