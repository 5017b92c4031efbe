#include "io/write/text/printable.h"

#include <stdio.h>
#include <string.h>

#include "io/bytes/utf8.h"

/* The length of the first character, or 0 if it must be escaped. */
static size_t printable_length(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' && bytes[0] != 0x7f;

    size_t length = stw_utf8_length(text, size);
    bool is_control = length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0;
    bool reorders = length == 3 && bytes[0] == 0xe2 &&
                    ((bytes[1] == 0x80 && bytes[2] >= 0xa8 && bytes[2] <= 0xae) || /* U+2028 to U+202E */
                     (bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9));  /* U+2066 to U+2069 */

    return is_control || reorders ? 0 : length;
}

/* How many bytes at the start of the text need no escape. */
static size_t printable_span(const char *text, size_t size)
{
    size_t span = 0;

    for (size_t length; span < size && (length = printable_length(text + span, size - span));)
        span += length;
    return span;
}

const char *stw_printable(stw_arena *arena, const char *text)
{
    size_t size = strlen(text), escape_size = strlen("\\x00");

    if (printable_span(text, size) == size)
        return text;

    char *escaped = STW_NEW(arena, char, size *escape_size + 1), *next = escaped;

    for (size_t done = 0; done < size; done++) {
        size_t span = printable_span(text + done, size - done);

        memcpy(next, text + done, span);
        next += span;
        done += span;
        if (done < size)
            next += snprintf(next, escape_size + 1, "\\x%02x", (unsigned char)text[done]);
    }
    return escaped;
}
