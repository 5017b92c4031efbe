/* Writing a list of very many items. Threads encode stretches of it, and the caller's thread hands those on in order.
 */
#pragma once

#include "io/write/emitter.h"
#include "kernel/base/prefetch.h"

typedef struct {
    const void *items;
    size_t count, item_size;
    size_t stretch; /* so many items make about 100 KB */
    void (*emit)(stw_emitter *emitter, const void *item);
    void (*prefetch)(const void *item); /* starts to fetch what `emit` will read */
} stw_long_list;

/* Emits an array. */
void stw_emit_long_list(stw_emitter *emitter, const stw_long_list *list);

static inline void stw_prefetch_name(stw_str name)
{
    if (name) {
        stw_prefetch(name - sizeof(uint32_t));
        stw_prefetch(name + 24);
    }
}
