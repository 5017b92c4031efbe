#include "io/bytes/buffer.h"

void stw_append_bytes(stw_arena *arena, stw_bytes *to, const void *bytes, size_t size)
{
    STW_RESERVE(arena, *to, size + STW_PADDING);
    if (size)
        memcpy(to->items + to->count, bytes, size);
    to->count += size;
}
