/* Writes one tree of values as JSON, on one line, or as msgpack. Whatever bytes a string holds, it comes out as UTF-8.
 *
 * msgpack says how long a map or an array is before it starts, so the caller must too. */
#pragma once

#include "io/write/output.h"
#include "kernel/base/interner.h"
#include "kernel/base/time.h"

typedef struct stw_encoding stw_encoding;

extern const stw_encoding stw_json_encoding, stw_msgpack_encoding;

/* Start with `(stw_emitter){.encoding = ..., .output = ...}`. */
typedef struct {
    const stw_encoding *encoding;
    stw_output *output;
    size_t depth;
    bool after_value; /* whether JSON needs a comma next */
    int threads;      /* that may encode a long list */

    /* Prices come in runs, and printing one is slow. */
    double last_number;
    char last_digits[32];
} stw_emitter;

typedef enum {
    STW_MAP,
    STW_ARRAY
} stw_container;

struct stw_encoding {
    void (*open)(stw_emitter *emitter, stw_container container, size_t count);
    void (*close)(stw_emitter *emitter, stw_container container);
    void (*key)(stw_emitter *emitter, const char *text, size_t size);
    void (*string)(stw_emitter *emitter, const char *text, size_t size);
    void (*integer)(stw_emitter *emitter, int64_t value);
    void (*decimal)(stw_emitter *emitter, const char *digits);
    void (*boolean)(stw_emitter *emitter, bool value);
    void (*null)(stw_emitter *emitter);
};

/* A map of `count` keys, each followed by its value. */
static inline void stw_open_map(stw_emitter *emitter, size_t count)
{
    emitter->encoding->open(emitter, STW_MAP, count);
}

static inline void stw_close_map(stw_emitter *emitter)
{
    emitter->encoding->close(emitter, STW_MAP);
}

static inline void stw_open_array(stw_emitter *emitter, size_t count)
{
    emitter->encoding->open(emitter, STW_ARRAY, count);
}

static inline void stw_close_array(stw_emitter *emitter)
{
    emitter->encoding->close(emitter, STW_ARRAY);
}

/* Returns the emitter, so that a field is one line: `stw_emit_name(stw_key(emitter, "pod"), pod)`. */
static inline stw_emitter *stw_key(stw_emitter *emitter, const char *key)
{
    emitter->encoding->key(emitter, key, strlen(key));
    return emitter;
}

static inline stw_emitter *stw_name_key(stw_emitter *emitter, stw_str key)
{
    emitter->encoding->key(emitter, key, stw_size(key));
    return emitter;
}

static inline void stw_emit_null(stw_emitter *emitter)
{
    emitter->encoding->null(emitter);
}

/* An interned string, or null. */
static inline void stw_emit_name(stw_emitter *emitter, stw_str name)
{
    if (name)
        emitter->encoding->string(emitter, name, stw_size(name));
    else
        stw_emit_null(emitter);
}

/* A C string, or null. */
static inline void stw_emit_text(stw_emitter *emitter, const char *text)
{
    if (text)
        emitter->encoding->string(emitter, text, strlen(text));
    else
        stw_emit_null(emitter);
}

static inline void stw_emit_integer(stw_emitter *emitter, int64_t value)
{
    emitter->encoding->integer(emitter, value);
}

static inline void stw_emit_count(stw_emitter *emitter, size_t count)
{
    emitter->encoding->integer(emitter, (int64_t)count);
}

static inline void stw_emit_boolean(stw_emitter *emitter, bool value)
{
    emitter->encoding->boolean(emitter, value);
}

/* To 12 digits, which hides the noise of a long sum. Null if it is not finite. */
void stw_emit_number(stw_emitter *emitter, double value);

void stw_emit_time(stw_emitter *emitter, stw_time time);

/* Arrays of interned strings, and of C strings. */
void stw_emit_names(stw_emitter *emitter, const stw_str *names, size_t count);
void stw_emit_texts(stw_emitter *emitter, const char *const *texts, size_t count);
