#include "io/write/document.h"

#include <math.h>
#include <time.h>

double stw_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

stw_emitter *stw_open_document(stw_document *document, const char *kind, size_t fields)
{
    stw_emitter *emitter = &document->emitter;

    stw_open_map(emitter, fields + (document->stats ? 4 : 3));
    stw_emit_text(stw_key(emitter, "apiVersion"), "stowage/v1");
    stw_emit_text(stw_key(emitter, "kind"), kind);
    return emitter;
}

static void emit_milliseconds(stw_emitter *emitter, double milliseconds)
{
    stw_emit_number(emitter, round(milliseconds * 1e3) / 1e3);
}

void stw_close_document(stw_document *document, const stw_warnings *warnings)
{
    stw_emitter *emitter = &document->emitter;
    const stw_stats *stats = document->stats;

    stw_emit_texts(stw_key(emitter, "warnings"), warnings->items, warnings->count);
    if (stats) {
        stw_open_map(stw_key(emitter, "stats"), 3);
        emit_milliseconds(stw_key(emitter, "readMs"), stats->read_ms);
        emit_milliseconds(stw_key(emitter, "planMs"), stats->plan_ms);
        emit_milliseconds(stw_key(emitter, "writeMs"), stw_milliseconds() - stats->writing_since);
        stw_close_map(emitter);
    }
    stw_close_map(emitter);
}
