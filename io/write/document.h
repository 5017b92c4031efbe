/* What every JSON or msgpack document starts and ends with. */
#pragma once

#include "io/write/emitter.h"
#include "planners/documents/diagnosis.h"

/* For --stats. Times are in milliseconds, and `writing_since` is by stw_milliseconds. */
typedef struct {
    double read_ms, plan_ms, writing_since;
} stw_stats;

/* A monotonic clock. */
double stw_milliseconds(void);

typedef struct {
    stw_emitter emitter;
    const stw_stats *stats; /* null for none */
    bool shares_reasons;    /* --share-reasons */
    stw_arena *scratch;     /* for words, and for that */
} stw_document;

/* Writes `apiVersion` and `kind`. The caller then emits this many fields. */
stw_emitter *stw_open_document(stw_document *document, const char *kind, size_t fields);

/* Writes `warnings`, and `stats` if there are any. */
void stw_close_document(stw_document *document, const stw_warnings *warnings);
