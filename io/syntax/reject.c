/* Wording a value's failure. Its path is worked out only now, so that reading keeps none. */
#include <stdarg.h>
#include <stdio.h>

#include "io/syntax/value.h"

typedef struct {
    char text[400];
} path;

static void append(path *to, const char *format, ...) STW_PRINTF(2);

static void append(path *to, const char *format, ...)
{
    size_t length = strlen(to->text);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(to->text + length, sizeof to->text - length, format, arguments);
    va_end(arguments);
}

/* Returns the child of `parent` that holds the value. A key stands for its map, so for one this returns the value. */
static uint32_t descend(stw_value value, uint32_t parent, path *to)
{
    stw_value key = stw_absent(value.tape);
    uint32_t child = parent + 1;
    size_t index = 0;

    for (; stw_tape_after(value.tape, child) <= value.at; child = stw_tape_after(value.tape, child), index++)
        key.at = child;
    if (stw_word_tag(value.tape->words[parent]) == STW_TAG_LIST)
        append(to, "[%zu]", index);
    else if (index % 2 == 0 || !stw_is_string(key))
        return value.at;
    else
        append(to, "%s%s", to->text[0] ? "." : "", stw_excerpt_of(stw_text_of(key), 100).text);
    return child;
}

void stw_reject(stw_value value, const char *format, ...)
{
    const char *name = value.tape->name;
    path where = {{0}};
    char message[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (uint32_t at = STW_MAX(value.tape->path_start, 1); at < value.at;)
        at = descend(value, at, &where);
    value.tape->rejected = value.at;
    stw_fail("%s%s%s%s%s", name ? name : "", name ? ": " : "", where.text, where.text[0] ? ": " : "", message);
}

void stw_reject_type(stw_value value, const char *wanted)
{
    stw_tag tag = stw_tag_of(value);
    stw_spelling room;

    if (!stw_present(value))
        stw_reject(value, "expected %s, found null", wanted);
    if (tag == STW_TAG_MAP || tag == STW_TAG_LIST)
        stw_reject(value, "expected %s, found a %s", wanted, tag == STW_TAG_MAP ? "map" : "list");
    if (tag == STW_TAG_OPAQUE || tag == STW_TAG_TIME)
        stw_reject(value, "expected %s, found a msgpack extension", wanted);

    const char *quote = stw_is_string(value) ? "\"" : "";

    stw_reject(value, "expected %s, found %s%s%s", wanted, quote, stw_excerpt_of(stw_scalar_of(value, &room), 60).text,
               quote);
}
