#include "io/bytes/window.h"

void stw_window_fill(stw_window *window, stw_bytes *buffer, size_t least)
{
    size_t size = window->text.size, wanted = STW_MAX(least, 2 * size);
    size_t capacity = wanted + STW_LEAST_READ + STW_PADDING;
    stw_bytes outgrown = {0};

    if (!buffer->items || capacity > buffer->capacity) {
        outgrown = *buffer;
        buffer->items = stw_allocate(window->source->arena, capacity + size / 4, 1);
        buffer->capacity = capacity + size / 4;
    }
    if (size && window->text.bytes != buffer->items)
        memmove(buffer->items, window->text.bytes, size);
    stw_give_back(window->source->arena, outgrown.items, outgrown.capacity);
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
