/* Bytes on their way out: buffered, and handed on in large pieces. A failed write is a failure (failure.h). */
#pragma once

#include <string.h>

#include "io/bytes/letters.h"

typedef void stw_sink(void *context, const char *bytes, size_t size);

typedef struct {
    char *start, *next, *end;
    stw_sink *sink;
    void *context;
    stw_arena *arena;
} stw_output;

stw_output *stw_output_create(stw_arena *arena, stw_sink *sink, void *context);

/* Hands on what is buffered. */
void stw_output_flush(stw_output *output);

/* What stw_put does when the buffer is too full. */
void stw_put_overflow(stw_output *output, const char *bytes, size_t size);

static inline void stw_put(stw_output *output, const char *bytes, size_t size)
{
    if (size > (size_t)(output->end - output->next)) {
        stw_put_overflow(output, bytes, size);
        return;
    }
    memcpy(output->next, bytes, size);
    output->next += size;
}

static inline void stw_put_text(stw_output *output, const char *text)
{
    stw_put(output, text, strlen(text));
}

static inline void stw_put_char(stw_output *output, char character)
{
    stw_put(output, &character, 1);
}

/* As printf. Nothing is escaped. */
void stw_print(stw_output *output, const char *format, ...) STW_PRINTF(2);

/* Start with the arena.  */
typedef struct {
    stw_arena *arena;
    stw_letters bytes;
} stw_collection;

/* Its context is a collection. */
stw_sink stw_collect;
