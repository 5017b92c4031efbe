/* A parsed document of any format, as a row of words: a tag in the top byte, and a payload. The layout is simdjson's,
 * so JSON needs no conversion, with a few tags added. Read it through value.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Far above real use: the API server stores no object over 1.5 MiB. */
enum {
    STW_DEEPEST_NESTING = 256,
    STW_LARGEST_OBJECT = 16 << 20
};

#define STW_TOO_DEEP "the nesting is deeper than the limit of 256"
#define STW_TOO_LARGE "an object is larger than the limit of 16 MiB"

typedef enum {
    STW_TAG_ROOT = 'r', /* word 0, which stands for every absent value */
    STW_TAG_NULL = 'n',
    STW_TAG_TRUE = 't',
    STW_TAG_FALSE = 'f',

    /* The low 32 bits are the position after the end word. A map holds keys and values in turn. */
    STW_TAG_MAP = '{',
    STW_TAG_LIST = '[',
    STW_TAG_END = '}',

    STW_TAG_STRING = '"', /* the offset in `strings` of a 32-bit length, which the bytes follow */
    STW_TAG_SLICE = 's',  /* a string: 24 bits of length, then 32 of offset in `strings` */
    STW_TAG_PLAIN = 'p',  /* as a slice: an unquoted YAML scalar, whose type is what its field wants */
    STW_TAG_OPAQUE = 'x', /* a msgpack extension that we don't know */

    /* The value is in the next word. */
    STW_TAG_SIGNED = 'l',
    STW_TAG_UNSIGNED = 'u',
    STW_TAG_REAL = 'd', /* from JSON, the payload is 0 or the offset of its digits in `json` */
    STW_TAG_TIME = 'T'
} stw_tag;

/* A time is within the years that RFC 3339 can write: from the first of these seconds, and before the second. */
#define STW_YEAR_1 INT64_C(-62135596800)
#define STW_YEAR_10000 INT64_C(253402300800)

typedef struct {
    uint64_t *words;
    const char *strings;
    const char *json; /* the text that was parsed, if it was JSON */
    size_t json_size;

    /* For failures. */
    const char *name;    /* starts the message, unless null */
    uint32_t path_start; /* the position of the value that paths start from; 0 for the whole document */
    uint32_t rejected;   /* the position of the value that was at fault */
} stw_tape;

static inline uint64_t stw_word(stw_tag tag, uint64_t payload)
{
    return (uint64_t)tag << 56 | payload;
}

static inline stw_tag stw_word_tag(uint64_t word)
{
    return (stw_tag)(word >> 56);
}

static inline bool stw_tag_takes_two_words(stw_tag tag)
{
    return tag == STW_TAG_SIGNED || tag == STW_TAG_UNSIGNED || tag == STW_TAG_REAL || tag == STW_TAG_TIME;
}

/* The position after the value at this one. */
static inline uint32_t stw_tape_after(const stw_tape *tape, uint32_t at)
{
    stw_tag tag = stw_word_tag(tape->words[at]);

    if (tag == STW_TAG_STRING || tag == STW_TAG_SLICE)
        return at + 1;
    if (tag == STW_TAG_MAP || tag == STW_TAG_LIST)
        return (uint32_t)tape->words[at];
    return at + 1 + stw_tag_takes_two_words(tag);
}
