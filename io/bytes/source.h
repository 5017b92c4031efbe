/* An input's bytes, with gzip undone and UTF-16 made UTF-8. */
#pragma once

#include <pthread.h>
#include <zlib.h>

#include "io/bytes/text.h"
#include "kernel/base/arena.h"

typedef enum {
    STW_UNDECIDED,
    STW_AS_IS,
    STW_GZIP,
    STW_UTF16_LITTLE,
    STW_UTF16_BIG
} stw_source_encoding;

/* One step of decoding, and the bytes that it has yet to use. */
typedef struct {
    stw_source_encoding encoding;
    unsigned char *bytes;
    size_t start, end;
} stw_layer;

/* Set `arena`, `name` and `descriptor` (or -1), and zero the rest. All its memory is the arena's. It must not move. */
typedef struct {
    stw_arena *arena;
    const char *name;
    int descriptor;
    stw_text given; /* with no descriptor: the bytes that the caller has for now */
    bool is_final;  /* no bytes will come but those; a descriptor's end sets it */

    /* Optional. Told of the bytes read, whenever the thread that reads is `progress_thread`. */
    void (*on_progress)(void *context, size_t bytes);
    void *progress_context;
    pthread_t progress_thread;
    size_t untold;

    stw_layer compression, text;
    z_stream zlib;
} stw_source;

/* Gives at least one byte, or none when there are no more for now: for good, if the source is final. */
size_t stw_source_read(stw_source *source, char *into, size_t room);

/* A read needs this much room, so that any character fits. */
#define STW_LEAST_READ 4
