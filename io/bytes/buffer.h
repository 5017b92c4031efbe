/* Bytes that grow in an arena. */
#pragma once

#include "io/bytes/text.h"
#include "kernel/base/list.h"

typedef STW_LIST(char) stw_bytes;

/* Appends the bytes, and keeps STW_PADDING readable after them. */
void stw_append_bytes(stw_arena *arena, stw_bytes *to, const void *bytes, size_t size);
