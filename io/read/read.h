/* From bytes to objects in a state: JSON, msgpack, protobuf, YAML and the packed stream, gzipped or not, told apart by
 * content.
 *
 * Bad input is a failure (failure.h) whose message names the input, the position, the object and the field. The state
 * then holds part of the input, and must not be planned. */
#pragma once

#include "io/bytes/text.h"
#include "kernel/state/state.h"
#include "planners/documents/catalog.h"

/* What an API server says beside its objects. A string is null where it has said nothing. */
typedef struct {
    stw_str version;   /* the resourceVersion of the last list or event */
    stw_str next_page; /* the last list's `continue` */
    stw_str error;     /* the message of a Status, alone or in an ERROR event */
    int code;          /* of that Status */
    bool ends_list;
} stw_tidings;

/* What the inputs of one state share. Set `state` and `threads`; the rest may start as zeros. It owns no memory. */
typedef struct {
    stw_state *state;
    int threads;

    /* Set it to read manifests, whose objects get this namespace if they name none. Helm's tests are then left out,
     * any other kind that may make pods is kept, as a custom workload, and a misspelt field is refused. */
    const char *manifests_namespace;

    /* Called for each Sync, on the caller's thread, when the state holds just what came before it. `now` may be
     * STW_NO_TIME. It may fail, and must not change the state or its interner. With none, a Sync is skipped. */
    void (*on_sync)(void *context, stw_time now);

    /* May be null. Called now and then, on the caller's thread, with the bytes read since the last call. It may fail.
     */
    void (*on_progress)(void *context, size_t bytes);
    void *context;

    stw_tidings *tidings; /* may be null. With it, an error that the server reports is no failure */

    bool takes_machines;   /* with that, a listing of machines is no failure */
    stw_machines machines; /* in the state's arena */

    size_t batch_size; /* for tests: how many bytes a thread takes at a time */

    size_t changes;   /* objects put or deleted so far */
    size_t documents; /* top-level values read so far, of any kind */

    /* The files in folders that were passed over, since they hold no objects. */
    size_t foreign_files;
    stw_excerpt first_foreign_file;

    /* For each kind of list, and last for `List`: the input whose page awaits its next one, or "". */
    char open_pages[STW_KIND_COUNT + 1][128];
} stw_reader;

/* Each of these reads one whole input, and fails if it is empty. `name` is for messages. */
void stw_read_descriptor(stw_reader *reader, int descriptor, const char *name);
void stw_read_bytes(stw_reader *reader, const void *bytes, size_t size, const char *name);

/* Reads a file, the files under a folder by name, or for "-" standard input. */
void stw_read_path(stw_reader *reader, const char *path);

/* Call it before planning. Fails if a page of a list has a `continue` that no later page followed. */
void stw_check_pages(const stw_reader *reader);

/* One input whose bytes come a few at a time, as from poll(). Any number may feed one reader in turn. */
typedef struct stw_stream stw_stream;

/* Copies the name. */
stw_stream *stw_stream_create(stw_reader *reader, const char *name);
void stw_stream_destroy(stw_stream *stream);

/* Applies every object that these bytes complete; a YAML document is complete at the next `---` or `...` line. Half a
 * megabyte or more is decoded in parallel. An ERROR event fails. After a failure, only destroy the stream. */
void stw_stream_feed(stw_stream *stream, const void *bytes, size_t size);

/* Applies what is left. Fails if the input was cut short, but not if it was empty. */
void stw_stream_end(stw_stream *stream);

/* Whether part of a List, of a packed stream or of what a Relist announced has been applied. The state must then be
 * neither planned nor rebuilt. */
bool stw_stream_is_midway(const stw_stream *stream);
