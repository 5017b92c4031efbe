/* The bytes of an input that have been read and not yet used. */
#pragma once

#include "io/bytes/buffer.h"
#include "io/bytes/source.h"

/* Set `source` and `line`; the rest starts as zeros. STW_PADDING bytes after the text are readable. */
typedef struct {
    stw_source *source;
    stw_text text;
    size_t line, offset; /* of the text's start */
    bool is_dry;         /* the source had no more at the last fill */
} stw_window;

/* Moves the text to the start of `buffer`, which leaves the buffer that it lay in to its owner. Then reads until it has
 * `least` bytes and twice what it had, so that a long value is measured only a few times. */
void stw_window_fill(stw_window *window, stw_bytes *buffer, size_t least);

static inline void stw_window_drop(stw_window *window, size_t size, size_t lines)
{
    window->text = stw_text_from(window->text, size);
    window->offset += size;
    window->line += lines;
}

/* Whether the text is all that is left of the input. */
static inline bool stw_window_is_last(const stw_window *window)
{
    return window->is_dry && window->source->is_final;
}

/* Reads a whole source into the window, in the source's arena. Fails past `largest` bytes. */
void stw_window_fill_all(stw_window *window, size_t largest);
