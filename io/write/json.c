/* The emitter's JSON back end. Every control character is escaped, so the output is safe on a terminal too. */
#include "io/bytes/utf8.h"
#include "io/write/emitter.h"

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
typedef uint64_t word_pair __attribute__((vector_size(16)));

/* Not zero in the place of each byte that is not plain ASCII, or needs an escape. */
static chunk unusual_bytes(chunk bytes)
{
    return (bytes < ' ') | (bytes == 0x7f) | (bytes == '"') | (bytes == '\\');
}

/* Copies `width` bytes from each end of the text, into `to` and into one chunk. The ends may overlap. */
static inline chunk copy_ends(char *to, const char *text, size_t size, size_t width)
{
    uint64_t first = 0x2020202020202020U, last = first;

    memcpy(&first, text, width);
    memcpy(&last, text + size - width, width);
    memcpy(to, &first, width);
    memcpy(to + size - width, &last, width);
    return (chunk)(word_pair){first, last};
}

static chunk copy_chunk(char *to, const char *text)
{
    chunk bytes;

    memcpy(&bytes, text, sizeof bytes);
    memcpy(to, &bytes, sizeof bytes);
    return bytes;
}

/* Copies a text of two bytes or more, and returns whether it can stand in JSON as it is. Nearly all can. */
static bool copy_if_plain(char *to, const char *text, size_t size)
{
    chunk unusual;

    if (size >= sizeof(chunk)) {
        size_t last = size - sizeof(chunk);

        unusual = unusual_bytes(copy_chunk(to + last, text + last));
        for (size_t done = 0; done < last; done += sizeof(chunk))
            unusual |= unusual_bytes(copy_chunk(to + done, text + done));
    } else {
        unusual = unusual_bytes(size >= 8   ? copy_ends(to, text, size, 8)
                                : size >= 4 ? copy_ends(to, text, size, 4)
                                            : copy_ends(to, text, size, 2));
    }
    return !(((word_pair)unusual)[0] | ((word_pair)unusual)[1]);
}

/* Writes the text's first character, and returns its length. */
static size_t put_character(stw_output *output, const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = stw_utf8_length(text, size);

    if (length == 0)
        stw_put_text(output, STW_REPLACEMENT);
    else if (*text == '"' || *text == '\\')
        stw_print(output, "\\%c", *text);
    else if (bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
        stw_print(output, "\\u%04x", bytes[length - 1]);
    else
        stw_put(output, text, length);
    return STW_MAX(length, 1);
}

static void put_string(stw_emitter *emitter, const char *text, size_t size)
{
    stw_output *output = start_value(emitter);

    if (size >= 2 && size + 2 <= (size_t)(output->end - output->next) && copy_if_plain(output->next + 1, text, size)) {
        output->next[0] = output->next[size + 1] = '"';
        output->next += size + 2;
        return;
    }
    stw_put_char(output, '"');
    for (size_t done = 0; done < size;)
        done += put_character(output, text + done, size - done);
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
