/* The emitter's JSON back end. Every control character is escaped, so the output is safe on a terminal too. */
#include "io/write/emitter.h"
#include "io/write/utf8.h"

static stw_output *start_value(stw_emitter *emitter)
{
    if (emitter->after_value)
        stw_put_char(emitter->output, ',');
    emitter->after_value = true;
    return emitter->output;
}

static void open_container(stw_emitter *emitter, stw_container container, size_t count)
{
    (void)count;
    stw_put_char(start_value(emitter), container == STW_MAP ? '{' : '[');
    emitter->after_value = false;
    emitter->depth++;
}

static void close_container(stw_emitter *emitter, stw_container container)
{
    stw_put_char(emitter->output, container == STW_MAP ? '}' : ']');
    emitter->after_value = --emitter->depth > 0;
    if (emitter->depth == 0)
        stw_put_char(emitter->output, '\n');
}

/* Sixteen bytes that the compiler handles at once, on any processor. */
typedef signed char chunk __attribute__((vector_size(16)));

static bool is_plain_chunk(const char *text)
{
    chunk bytes;
    uint64_t halves[2];

    memcpy(&bytes, text, sizeof bytes);
    bytes = (bytes < ' ') | (bytes == 0x7f) | (bytes == '"') | (bytes == '\\');
    memcpy(halves, &bytes, sizeof halves);
    return !(halves[0] | halves[1]);
}

static bool is_plain_byte(unsigned char byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/* How many bytes at the start need no thought. Nearly always, that is all of them. */
static size_t plain_prefix(const char *text, size_t size)
{
    size_t length = 0;

    while (length + sizeof(chunk) <= size && is_plain_chunk(text + length))
        length += sizeof(chunk);
    if (length && length + sizeof(chunk) > size && is_plain_chunk(text + size - sizeof(chunk)))
        return size;
    while (length < size && is_plain_byte((unsigned char)text[length]))
        length++;
    return length;
}

/* Writes the character that ended a plain prefix, and returns its length. */
static size_t put_unusual(stw_output *output, const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = stw_utf8_length(text, size);

    if (length == 0)
        stw_put_text(output, STW_REPLACEMENT);
    else if (*text == '"' || *text == '\\')
        stw_print(output, "\\%c", *text);
    else if (length == 1 || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
        stw_print(output, "\\u%04x", bytes[length - 1]);
    else
        stw_put(output, text, length);
    return STW_MAX(length, 1);
}

static void put_string(stw_emitter *emitter, const char *text, size_t size)
{
    stw_output *output = start_value(emitter);

    stw_put_char(output, '"');
    for (size_t done = 0; done < size;) {
        size_t plain = plain_prefix(text + done, size - done);

        stw_put(output, text + done, plain);
        done += plain;
        if (done < size)
            done += put_unusual(output, text + done, size - done);
    }
    stw_put_char(output, '"');
}

static void put_key(stw_emitter *emitter, const char *text, size_t size)
{
    put_string(emitter, text, size);
    stw_put_char(emitter->output, ':');
    emitter->after_value = false;
}

static void put_integer(stw_emitter *emitter, int64_t value)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--first = '-';
    stw_put(start_value(emitter), first, (size_t)(end - first));
}

static void put_decimal(stw_emitter *emitter, const char *digits)
{
    stw_put_text(start_value(emitter), digits);
}

static void put_boolean(stw_emitter *emitter, bool value)
{
    stw_put_text(start_value(emitter), value ? "true" : "false");
}

static void put_null(stw_emitter *emitter)
{
    stw_put_text(start_value(emitter), "null");
}

const stw_encoding stw_json_encoding = {open_container, close_container, put_key,     put_string,
                                        put_integer,    put_decimal,     put_boolean, put_null};
