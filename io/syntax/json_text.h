/* JSON token by token. It is slow, and serves only for what simdjson does not tell: where a value stands in the text,
 * and how a number was spelt. */
#pragma once

#include "io/bytes/text.h"
#include "io/syntax/tape.h"

/* The bytes of white space that the text starts with. */
static inline size_t stw_json_space(stw_text text)
{
    size_t at = 0;

    while (at < text.size &&
           (text.bytes[at] == ' ' || text.bytes[at] == '\n' || text.bytes[at] == '\r' || text.bytes[at] == '\t'))
        at++;
    return at;
}

/* The size of the first token: a mark, a string or a bare word. 0 if it may go on past the text. */
size_t stw_json_token(stw_text text);

/* What is wrong with a value, or with as much of one as there is; null if nothing is. Sets the offset of the fault. */
const char *stw_json_fault(stw_text text, size_t *offset);

/* Copies well-formed JSON, but puts quotes round each number that simdjson may refuse for its size. `into` has room
 * for twice the text. Returns the new size. */
size_t stw_json_quote_long_numbers(stw_text text, char *into);

/* Where the word at this position came from in `tape->json`. */
size_t stw_json_offset_of(const stw_tape *tape, uint32_t at);

/* The text of the STW_TAG_REAL at this position. */
stw_text stw_json_digits_of(stw_tape *tape, uint32_t at);
