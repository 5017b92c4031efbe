#include "io/syntax/msgpack_scan.h"

/* A token whose first byte is followed by a count of `width` bytes. */
static stw_token counted(const char *bytes, stw_token_type type, unsigned width, bool counts_bytes)
{
    uint64_t count = stw_big_endian(bytes + 1, width);

    return (stw_token){type, count, 1 + width + (counts_bytes ? count : 0)};
}

static stw_token signed_integer(const char *bytes, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (8 * width - 1);

    return (stw_token){STW_TOKEN_SIGNED, (stw_big_endian(bytes + 1, width) ^ sign) - sign, 1 + width};
}

stw_token stw_rare_msgpack_token(const char *bytes)
{
    unsigned first = (unsigned char)bytes[0];

    if (first >= 0xe0)
        return (stw_token){STW_TOKEN_SIGNED, (uint64_t)first - 0x100, 1};
    if (first >= 0xdc)
        return counted(bytes, first >= 0xde ? STW_TOKEN_MAP : STW_TOKEN_LIST, 2U << (first & 1), false);
    if (first >= 0xd9)
        return counted(bytes, STW_TOKEN_STRING, 1U << (first - 0xd9), true);
    if (first >= 0xd4) /* an extension of fixed size */
        return (stw_token){STW_TOKEN_OTHER, 0, 2 + (1U << (first - 0xd4))};
    if (first >= 0xd0)
        return signed_integer(bytes, 1U << (first - 0xd0));
    if (first >= 0xca)
        return first == 0xca ? (stw_token){STW_TOKEN_OTHER, 0, 5} : counted(bytes, STW_TOKEN_DOUBLE, 8, false);
    if (first >= 0xc7) /* an extension, with a byte for its type */
        return (stw_token){STW_TOKEN_OTHER, 0, counted(bytes, STW_TOKEN_OTHER, 1U << (first - 0xc7), true).size + 1};
    if (first >= 0xc4) /* binary, which older writers use for strings */
        return counted(bytes, STW_TOKEN_STRING, 1U << (first - 0xc4), true);
    return (stw_token){first == 0xc0 ? STW_TOKEN_NIL : STW_TOKEN_OTHER, 0, 1};
}

size_t stw_msgpack_resume(stw_text text, uint64_t count, stw_msgpack_progress *progress)
{
    uint64_t at = progress->size;

    for (count = at ? progress->values_left : count; count; count--) {
        stw_token token = stw_msgpack_token(text.bytes + at);

        if (at + token.size > text.size) {
            *progress = (stw_msgpack_progress){at, count};
            return 0;
        }
        at += token.size;
        if (token.type == STW_TOKEN_MAP)
            count += 2 * token.value;
        else if (token.type == STW_TOKEN_LIST)
            count += token.value;
    }
    *progress = (stw_msgpack_progress){0};
    return at;
}

size_t stw_msgpack_scan(stw_text text, uint64_t count)
{
    return stw_msgpack_resume(text, count, &(stw_msgpack_progress){0});
}

void stw_put_msgpack_header(char *into, stw_token_type type, uint32_t count)
{
    into[0] = (char)(type == STW_TOKEN_MAP ? 0xdf : type == STW_TOKEN_LIST ? 0xdd : 0xdb);
    for (int index = 1; index < STW_MSGPACK_HEADER; index++)
        into[index] = (char)(count >> (32 - 8 * index));
}
