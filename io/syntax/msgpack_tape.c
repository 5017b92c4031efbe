/* msgpack_unpack() builds a tree that we would walk once, and stops at depth 32. The state machine behind it is a
 * template that calls back for each value, so this gives it callbacks that write words. */
#include "io/syntax/msgpack_tape.h"

#define MSGPACK_EMBED_STACK_SIZE STW_DEEPEST_NESTING
#include <msgpack.h>
#include <msgpack/unpack_define.h>

#include "io/bytes/numbers.h"
#include "io/syntax/msgpack_scan.h"
#include "kernel/base/time.h"

enum {
    STRING_TOO_LONG = -3,
    TIMESTAMP_EXTENSION = 0xff
};

typedef struct {
    uint64_t *words;
    uint32_t count;
    bool from_yaml;
} writer;

/* What the template passes round for a value. It means something only for a map or list. */
typedef struct {
    uint32_t at, children_left;
} parent;

STW_INLINE int put(writer *out, stw_tag tag, uint64_t payload)
{
    out->words[out->count++] = stw_word(tag, payload);
    return 0;
}

STW_INLINE int put_number(writer *out, stw_tag tag, uint64_t bits)
{
    put(out, tag, 0);
    out->words[out->count++] = bits;
    return 0;
}

static int put_real(writer *out, double real)
{
    uint64_t bits;

    memcpy(&bits, &real, sizeof bits);
    return put_number(out, STW_TAG_REAL, bits);
}

/* A float's 0.1 means 0.1, not the double 0.10000000149. */
static int put_float(writer *out, float real)
{
    stw_spelling room;
    double meant;

    return put_real(out, stw_parse_decimal(stw_spell_real(real, true, &room), &meant) ? meant : real);
}

STW_INLINE int put_text(writer *out, stw_tag tag, const char *base, const char *bytes, unsigned size)
{
    /* For an empty string the template's `bytes` is stale. */
    return size >> 24 ? STRING_TOO_LONG : put(out, tag, size ? (uint64_t)size << 32 | (uint64_t)(bytes - base) : 0);
}

static int put_timestamp(writer *out, const char *bytes, unsigned size)
{
    uint64_t bits = stw_big_endian(size == 12 ? bytes + 4 : bytes, size == 4 ? 4 : 8);
    int64_t seconds = (int64_t)(size == 8 ? bits & ((UINT64_C(1) << 34) - 1) : bits);
    int64_t nanoseconds = (int64_t)(size == 12 ? stw_big_endian(bytes, 4) : size == 8 ? bits >> 34 : 0);

    if (seconds < STW_YEAR_1 || seconds >= STW_YEAR_10000 || nanoseconds > 999999999)
        return put(out, STW_TAG_OPAQUE, 0);
    return put_number(out, STW_TAG_TIME, (uint64_t)(seconds * STW_SECOND + nanoseconds / 1000));
}

/* The first byte is its type. */
static int put_extension(writer *out, const char *base, const char *bytes, unsigned size)
{
    if (out->from_yaml && bytes[0] == STW_PLAIN_EXTENSION)
        return put_text(out, STW_TAG_PLAIN, base, bytes + 1, size - 1);
    if ((unsigned char)bytes[0] == TIMESTAMP_EXTENSION && (size == 5 || size == 9 || size == 13))
        return put_timestamp(out, bytes + 1, size - 1);
    return put(out, STW_TAG_OPAQUE, 0);
}

STW_INLINE int close_if_full(writer *out, const parent *open)
{
    if (!open->children_left) {
        put(out, STW_TAG_END, 0);
        out->words[open->at] |= out->count;
    }
    return 0;
}

STW_INLINE int open_parent(writer *out, stw_tag tag, unsigned count, parent *open)
{
    *open = (parent){out->count, count};
    put(out, tag, 0);
    return close_if_full(out, open);
}

STW_INLINE int count_child(writer *out, parent *open)
{
    open->children_left--;
    return close_if_full(out, open);
}

#define CALLBACK(name, result, ...)                                                           \
    STW_INLINE int on_##name(writer *out, __VA_ARGS__, __attribute__((unused)) parent *value) \
    {                                                                                         \
        return result;                                                                        \
    }
#define CONSTANT_CALLBACK(name, tag)                                             \
    STW_INLINE int on_##name(writer *out, __attribute__((unused)) parent *value) \
    {                                                                            \
        return put(out, tag, 0);                                                 \
    }

CONSTANT_CALLBACK(nil, STW_TAG_NULL)
CONSTANT_CALLBACK(true, STW_TAG_TRUE)
CONSTANT_CALLBACK(false, STW_TAG_FALSE)
CALLBACK(uint8, put_number(out, STW_TAG_UNSIGNED, number), uint64_t number)
CALLBACK(uint16, put_number(out, STW_TAG_UNSIGNED, number), uint64_t number)
CALLBACK(uint32, put_number(out, STW_TAG_UNSIGNED, number), uint64_t number)
CALLBACK(uint64, put_number(out, STW_TAG_UNSIGNED, number), uint64_t number)
CALLBACK(int8, put_number(out, STW_TAG_SIGNED, (uint64_t)number), int64_t number)
CALLBACK(int16, put_number(out, STW_TAG_SIGNED, (uint64_t)number), int64_t number)
CALLBACK(int32, put_number(out, STW_TAG_SIGNED, (uint64_t)number), int64_t number)
CALLBACK(int64, put_number(out, STW_TAG_SIGNED, (uint64_t)number), int64_t number)
CALLBACK(float, put_float(out, real), float real)
CALLBACK(double, put_real(out, real), double real)
CALLBACK(str, put_text(out, STW_TAG_SLICE, base, bytes, size), const char *base, const char *bytes, unsigned size)
CALLBACK(bin, put_text(out, STW_TAG_SLICE, base, bytes, size), const char *base, const char *bytes, unsigned size)
CALLBACK(ext, put_extension(out, base, bytes, size), const char *base, const char *bytes, unsigned size)
CALLBACK(array, open_parent(out, STW_TAG_LIST, count, value), unsigned count)
CALLBACK(map, open_parent(out, STW_TAG_MAP, count, value), unsigned count)

/* Children are on the tape already, so these three need none of them. */
#define on_root(out) ((parent){0})
#define on_array_item(out, open, item) count_child(out, open)
#define on_map_item(out, open, key, value) count_child(out, open)

#define msgpack_unpack_struct(name) struct unpacker##name
#define msgpack_unpack_func(result, name) __attribute__((unused)) STW_INLINE result unpacker##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object parent
#define msgpack_unpack_user writer
#include <msgpack/unpack_template.h>

const char *stw_msgpack_parse(stw_text text, bool from_yaml, uint64_t *words, size_t *offset)
{
    struct unpacker_context context;

    words[0] = stw_word(STW_TAG_ROOT, 0);
    context.user = (writer){words, 1, from_yaml};
    *offset = 0;
    unpacker_init(&context);
    switch (unpacker_execute(&context, text.bytes, text.size, offset)) {
    case 1:
        return NULL;
    case MSGPACK_UNPACK_NOMEM_ERROR:
        return STW_TOO_DEEP;
    case STRING_TOO_LONG:
        return "a string is longer than the limit of 16 MiB";
    default:
        return "this is not valid msgpack";
    }
}

size_t stw_msgpack_offset_of(const stw_tape *tape, uint32_t at)
{
    size_t offset = 0;

    for (uint32_t each = 1; each < at; each += 1 + stw_tag_takes_two_words(stw_word_tag(tape->words[each])))
        if (stw_word_tag(tape->words[each]) != STW_TAG_END)
            offset += stw_msgpack_token(tape->strings + offset).size;
    return offset;
}
