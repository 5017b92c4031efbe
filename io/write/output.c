#include "io/write/output.h"

#include <stdarg.h>
#include <stdio.h>

/* Small enough to stay in the processor's cache, and what a pipe takes at once. */
enum {
    BUFFER_SIZE = 64 << 10
};

stw_output *stw_output_create(stw_arena *arena, stw_sink *sink, void *context)
{
    stw_output *output = STW_NEW(arena, stw_output, 1);
    char *buffer = STW_NEW(arena, char, BUFFER_SIZE);

    *output = (stw_output){buffer, buffer, buffer + BUFFER_SIZE, sink, context, arena};
    return output;
}

void stw_output_flush(stw_output *output)
{
    size_t size = (size_t)(output->next - output->start);

    output->next = output->start;
    if (size)
        output->sink(output->context, output->start, size);
}

void stw_put_overflow(stw_output *output, const char *bytes, size_t size)
{
    stw_output_flush(output);
    if (size >= BUFFER_SIZE) {
        output->sink(output->context, bytes, size);
        return;
    }
    memcpy(output->next, bytes, size);
    output->next += size;
}

void stw_print(stw_output *output, const char *format, ...)
{
    size_t room = (size_t)(output->end - output->next);
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(output->next, room, format, arguments);
    va_end(arguments);
    if (size < room) {
        output->next += size;
        return;
    }

    char *text = STW_NEW(output->arena, char, size + 1);

    va_start(arguments, format);
    vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
    stw_put(output, text, size);
}

void stw_collect(void *context, const char *bytes, size_t size)
{
    stw_collection *collection = context;

    stw_append(collection->arena, &collection->bytes, bytes, size);
}
