/* Writing the packed stream of docs/packed.md. read.h reads it like any other input. */
#pragma once

#include "kernel/state/state.h"

/* Takes the next bytes of the stream. It may fail. */
typedef void stw_pack_sink(void *context, const void *bytes, size_t size);

/* The bytes depend only on the objects: not on their order, their format or the threads that read them. */
void stw_pack(const stw_state *state, stw_pack_sink *sink, void *context);
