#include "io/read/window.h"

void stw_window_fill(stw_window *window, stw_bytes *buffer, size_t least)
{
    size_t size = window->text.size, wanted = STW_MAX(least, 2 * size);
    size_t capacity = wanted + STW_LEAST_READ + STW_PADDING;
    stw_bytes old = *buffer;

    if (!buffer->items || capacity > buffer->capacity) {
        capacity += size / 4;
        *buffer = (stw_bytes){stw_allocate(window->source->arena, capacity, 1), 0, capacity};
    }
    if (size && window->text.bytes != buffer->items)
        memmove(buffer->items, window->text.bytes, size);
    if (old.items != buffer->items)
        stw_give_back(window->source->arena, old.items, old.capacity);
    window->text.bytes = buffer->items;
    window->is_dry = false;
    while (size < wanted && !window->is_dry) {
        size_t added = stw_source_read(window->source, buffer->items + size, wanted + STW_LEAST_READ - size);

        size += added;
        window->is_dry = !added;
    }
    memset(buffer->items + size, 0, STW_PADDING);
    window->text.size = size;
}

void stw_window_fill_all(stw_window *window, size_t largest)
{
    stw_bytes buffer = {0};

    while (!window->is_dry) {
        stw_window_fill(window, &buffer, 64 << 10);
        if (window->text.size > largest)
            stw_fail("%s: it is larger than the limit of %zu MiB", window->source->name, largest >> 20);
    }
}
