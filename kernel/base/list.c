#include "kernel/base/list.h"

#include <stdlib.h>

void *stw_list_grow(stw_arena *arena, void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t grown = STW_MAX(wanted, STW_MAX(2 * *capacity, 4));

    items = stw_reallocate(arena, items, *capacity * size, grown * size);
    *capacity = grown;
    return items;
}

void stw_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    const char *bytes = items;

    for (size_t index = 1; index < count; index++) {
        if (compare(bytes + (index - 1) * size, bytes + index * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
    }
}
