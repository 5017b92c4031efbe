/* Text that grows in an arena. A zero follows it, once anything has been appended. */
#pragma once

#include <string.h>

#include "kernel/base/list.h"

typedef STW_LIST(char) stw_letters;

static inline void stw_append(stw_arena *arena, stw_letters *letters, const char *bytes, size_t size)
{
    if (size >= letters->capacity - letters->count)
        letters->items = stw_list_grow(arena, letters->items, &letters->capacity, letters->count + size + 1, 1);
    memcpy(letters->items + letters->count, bytes, size);
    letters->count += size;
    letters->items[letters->count] = '\0';
}

static inline void stw_append_text(stw_arena *arena, stw_letters *letters, const char *text)
{
    stw_append(arena, letters, text, strlen(text));
}
