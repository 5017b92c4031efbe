/* msgpack token by token, for finding where values end: msgpack-c cannot step over one, and believes claimed lengths.
 * STW_PADDING bytes after the text must be readable. */
#pragma once

#include <stdint.h>

#include "io/bytes/text.h"

typedef enum {
    STW_TOKEN_NIL,
    STW_TOKEN_UNSIGNED,
    STW_TOKEN_SIGNED,
    STW_TOKEN_DOUBLE, /* the value is its bits */
    STW_TOKEN_STRING, /* the value is its size, and its bytes end the token */
    STW_TOKEN_LIST,   /* the value is a count, and that many items or pairs follow the token */
    STW_TOKEN_MAP,
    STW_TOKEN_OTHER
} stw_token_type;

typedef struct {
    stw_token_type type;
    uint64_t value;
    uint64_t size;
} stw_token;

STW_INLINE uint64_t stw_big_endian(const char *bytes, unsigned size)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        word = __builtin_bswap64(word);
    return word >> (64 - 8 * size);
}

stw_token stw_rare_msgpack_token(const char *bytes);

/* Its size may reach past the text. */
STW_INLINE stw_token stw_msgpack_token(const char *bytes)
{
    unsigned first = (unsigned char)bytes[0];

    if ((first & 0xe0) == 0xa0)
        return (stw_token){STW_TOKEN_STRING, first & 31, 1 + (first & 31)};
    if (first < 0x80)
        return (stw_token){STW_TOKEN_UNSIGNED, first, 1};
    if (first < 0xa0)
        return (stw_token){first < 0x90 ? STW_TOKEN_MAP : STW_TOKEN_LIST, first & 15, 1};
    if (first == 0xd9)
        return (stw_token){STW_TOKEN_STRING, (unsigned char)bytes[1], 2U + (unsigned char)bytes[1]};
    if (first == 0xcf) /* as each of a column of times is. A fixed size lets the processor run ahead */
        return (stw_token){STW_TOKEN_UNSIGNED, stw_big_endian(bytes + 1, 8), 9};
    if ((first & 0xfc) == 0xcc)
        return (stw_token){STW_TOKEN_UNSIGNED, stw_big_endian(bytes + 1, 1U << (first & 3)), 1 + (1U << (first & 3))};
    return stw_rare_msgpack_token(bytes);
}

/* The bytes of a string token that starts here. */
STW_INLINE stw_text stw_token_text(const char *bytes, stw_token token)
{
    return (stw_text){bytes + token.size - token.value, token.value};
}

/* The size of the next `count` values, of which there is at least one; 0 if they end past the text. */
size_t stw_msgpack_scan(stw_text text, uint64_t count);

/* How far into a value the last try got. All zeros is its start. */
typedef struct {
    uint64_t size, values_left;
} stw_msgpack_progress;

/* As stw_msgpack_scan, but goes on from where it stopped in a shorter text. Success zeroes the progress. */
size_t stw_msgpack_resume(stw_text text, uint64_t count, stw_msgpack_progress *progress);

/* Writes the five bytes that start a map, list or string, which can be written again when its count is known. */
void stw_put_msgpack_header(char *into, stw_token_type type, uint32_t count);

enum {
    STW_MSGPACK_HEADER = 5
};
