#include "io/syntax/json_text.h"

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

size_t stw_json_token(stw_text text)
{
    size_t at = 1;

    if (!text.size)
        return 0;
    if (is_one_of(text.bytes[0], "{}[],:"))
        return 1;
    if (text.bytes[0] == '"') {
        while (at < text.size && text.bytes[at] != '"')
            at += text.bytes[at] == '\\' ? 2 : 1;
        return at < text.size ? at + 1 : 0;
    }
    while (at < text.size && !is_one_of(text.bytes[at], "{}[],:\" \t\r\n"))
        at++;
    return at < text.size ? at : 0;
}

/* The token at or after `*at`, which moves to its start. Its size is 0 at the end. */
static stw_text token_from(stw_text text, size_t *at)
{
    *at += stw_json_space(stw_text_from(text, *at));
    return (stw_text){text.bytes + *at, stw_json_token(stw_text_from(text, *at))};
}

static bool skip_digits(stw_text *text)
{
    size_t size = text->size;

    while (text->size && text->bytes[0] >= '0' && text->bytes[0] <= '9')
        *text = stw_text_from(*text, 1);
    return text->size < size;
}

static bool skip_one_of(stw_text *text, const char *set)
{
    if (!text->size || !is_one_of(text->bytes[0], set))
        return false;
    *text = stw_text_from(*text, 1);
    return true;
}

static bool is_number(stw_text token)
{
    skip_one_of(&token, "-");
    if ((!skip_one_of(&token, "0") && !skip_digits(&token)) || (skip_one_of(&token, ".") && !skip_digits(&token)))
        return false;
    if (!skip_one_of(&token, "eE"))
        return !token.size;
    skip_one_of(&token, "+-");
    return skip_digits(&token) && !token.size;
}

static const char *string_fault(stw_text token)
{
    for (size_t at = 1; at + 1 < token.size; at++) {
        if ((unsigned char)token.bytes[at] < ' ')
            return "a string is not closed, or holds a control character";
        if (token.bytes[at] == '\\' && !is_one_of(token.bytes[++at], "\"\\/bfnrtu"))
            return "a string has an unknown escape";
    }
    return stw_is_clean_text(token) ? NULL : "a string is not UTF-8";
}

typedef enum {
    VALUE,
    VALUE_OR_END,
    KEY,
    KEY_OR_END,
    COLON,
    COMMA_OR_END
} expectation;

typedef struct {
    expectation next;
    size_t depth;
    char closers[STW_DEEPEST_NESTING];
} grammar;

static const char *accept_value(grammar *state, stw_text token)
{
    char first = token.bytes[0];

    if (first == '{' || first == '[') {
        if (state->depth == STW_DEEPEST_NESTING)
            return STW_TOO_DEEP;
        state->closers[state->depth++] = first == '{' ? '}' : ']';
        state->next = first == '{' ? KEY_OR_END : VALUE_OR_END;
        return NULL;
    }
    state->next = COMMA_OR_END;
    if (first == '"')
        return string_fault(token);
    if (stw_text_is(token, "true") || stw_text_is(token, "false") || stw_text_is(token, "null") || is_number(token))
        return NULL;
    return "expected a value";
}

static const char *accept(grammar *state, stw_text token)
{
    const char *closer = state->depth ? &state->closers[state->depth - 1] : NULL;
    bool may_end = state->next == VALUE_OR_END || state->next == KEY_OR_END || state->next == COMMA_OR_END;

    if (closer && may_end && token.bytes[0] == *closer) {
        state->depth--;
        state->next = COMMA_OR_END;
        return NULL;
    }
    switch (state->next) {
    case KEY:
    case KEY_OR_END:
        state->next = COLON;
        return token.bytes[0] == '"' ? string_fault(token) : "expected a key in double quotes";
    case COLON:
        state->next = VALUE;
        return token.bytes[0] == ':' ? NULL : "expected ':'";
    case COMMA_OR_END:
        if (!closer)
            return "expected the end";
        state->next = *closer == '}' ? KEY : VALUE;
        return token.bytes[0] == ',' ? NULL : *closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'";
    default:
        return accept_value(state, token);
    }
}

const char *stw_json_fault(stw_text text, size_t *offset)
{
    grammar state = {.next = VALUE};

    *offset = 0;
    for (stw_text token; (token = token_from(text, offset)).size; *offset += token.size) {
        const char *fault = accept(&state, token);

        if (fault)
            return fault;
    }
    return NULL;
}

static bool is_long_number(stw_text token)
{
    bool has_exponent = memchr(token.bytes, 'e', token.size) || memchr(token.bytes, 'E', token.size);
    bool has_point = memchr(token.bytes, '.', token.size);

    if (!is_number(token))
        return false;
    if (!has_exponent)
        return token.size > (has_point ? 300 : 18);

    size_t exponent_digits = 0;

    while (is_one_of(token.bytes[token.size - 1 - exponent_digits], "0123456789"))
        exponent_digits++;
    return exponent_digits > 2 || token.size > 200;
}

size_t stw_json_quote_long_numbers(stw_text text, char *into)
{
    size_t at = 0, copied = 0, size = 0;

    for (stw_text token; (token = token_from(text, &at)).size; at += token.size) {
        if (!is_long_number(token))
            continue;
        memcpy(into + size, text.bytes + copied, at - copied);
        size += at - copied;
        into[size++] = '"';
        memcpy(into + size, token.bytes, token.size);
        size += token.size;
        into[size++] = '"';
        copied = at + token.size;
    }
    memcpy(into + size, text.bytes + copied, text.size - copied);
    return size + text.size - copied;
}

/* A place on a tape and in its text at once: each token but ',' and ':' made one value or end word. */
typedef struct {
    uint32_t at;
    size_t offset;
} place;

static place next_place(const stw_tape *tape, place from)
{
    stw_text text = {tape->json, tape->json_size}, token = token_from(text, &from.offset);

    do {
        from.offset += token.size;
        token = token_from(text, &from.offset);
    } while (token.size && is_one_of(token.bytes[0], ",:"));
    from.at += 1 + stw_tag_takes_two_words(stw_word_tag(tape->words[from.at]));
    return from;
}

size_t stw_json_offset_of(const stw_tape *tape, uint32_t at)
{
    place each = {1, 0};

    while (each.at < at)
        each = next_place(tape, each);
    return each.offset;
}

stw_text stw_json_digits_of(stw_tape *tape, uint32_t at)
{
    /* Finds the digits of every real number when the first is asked for, so that many cost one pass. */
    if (!(uint32_t)tape->words[at])
        for (place each = {1, 0}; each.at < stw_tape_after(tape, 1); each = next_place(tape, each))
            if (stw_word_tag(tape->words[each.at]) == STW_TAG_REAL)
                tape->words[each.at] = stw_word(STW_TAG_REAL, each.offset);

    stw_text rest = stw_text_from((stw_text){tape->json, tape->json_size}, (uint32_t)tape->words[at]);
    size_t size = stw_json_token(rest);

    return (stw_text){rest.bytes, size ? size : rest.size};
}
