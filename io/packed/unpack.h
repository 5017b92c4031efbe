/* Reading the packed stream of docs/packed.md. */
#pragma once

#include "io/bytes/window.h"
#include "io/packed/schema.h"

typedef struct stw_unpacker stw_unpacker;

/* The window starts with the stream's header. Each object that is put in the state raises `*changes`. */
stw_unpacker *stw_unpacker_create(const stw_packed_format *format, stw_state *state, size_t *changes,
                                  stw_window *window, int threads);

/* Call it before the source's arena is released. */
void stw_unpacker_destroy(stw_unpacker *unpacker);

/* Puts objects in the state until the source is dry, or until the stream has ended, for which it returns true. The
 * window then lies in `buffer`, which is of the source's arena. */
bool stw_unpack(stw_unpacker *unpacker, stw_bytes *buffer);
