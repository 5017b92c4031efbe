#include "kernel/cel/lexer.h"

#include "kernel/base/list.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct {
    const char *start, *next;
    char *texts; /* where the next token's text goes */
} lexer;

static _Noreturn void refuse(const lexer *it, const char *what)
{
    stw_fail("%s at byte %td", what, it->next - it->start + 1);
}

static bool is_at(const lexer *it, const char *text)
{
    return strncmp(it->next, text, strlen(text)) == 0;
}

static bool take(lexer *it, const char *text)
{
    bool is_next = is_at(it, text);

    it->next += is_next ? strlen(text) : 0;
    return is_next;
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static void skip_space_and_comments(lexer *it)
{
    for (;;) {
        it->next += strspn(it->next, " \t\n\f\r");
        if (!take(it, "//"))
            return;
        it->next += strcspn(it->next, "\n");
    }
}

static void copy(lexer *it, size_t size)
{
    memcpy(it->texts, it->next, size);
    it->texts += size;
    it->next += size;
}

/* 16 for what is no digit. */
static unsigned digit_of(char character)
{
    if (is_one_of(character, DIGITS))
        return (unsigned)(character - '0');
    return is_one_of(character, "abcdefABCDEF") ? (unsigned)((character | 0x20) - 'a' + 10) : 16;
}

static uint64_t read_digits(lexer *it, unsigned base, size_t least, size_t most)
{
    uint64_t number = 0;
    size_t count = 0;

    for (; count < most && digit_of(*it->next) < base; count++, it->next++)
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit_of(*it->next), &number))
            refuse(it, "too great a number");
    if (count < least)
        refuse(it, "a digit is missing");
    return number;
}

static uint64_t read_number(lexer *it)
{
    uint64_t number = read_digits(it, take(it, "0x") ? 16 : 10, 1, SIZE_MAX);

    if (is_one_of(*it->next, "." LETTERS))
        refuse(it, "a number that is no int");
    return number;
}

static void put_code_point(lexer *it, uint64_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        refuse(it, "an escape that is no character");
    *it->texts++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *it->texts++ = (char)(0x80 | (code >> 6 * more & 0x3f));
}

/* What follows a backslash. */
static uint64_t read_escape(lexer *it)
{
    static const char letters[] = "abfnrtv\\'\"`?", meanings[] = "\a\b\f\n\r\t\v\\'\"`?";

    if (is_one_of(*it->next, letters))
        return (uint64_t)meanings[strchr(letters, *it->next++) - letters];
    if (is_one_of(*it->next, "0123"))
        return read_digits(it, 8, 3, 3);

    size_t count = take(it, "x") || take(it, "X") ? 2 : take(it, "u") ? 4 : take(it, "U") ? 8 : 0;

    if (!count)
        refuse(it, "an unknown escape");
    return read_digits(it, 16, count, count);
}

static void read_string(lexer *it)
{
    bool is_raw = take(it, "r") || take(it, "R");
    const char *triple = *it->next == '"' ? "\"\"\"" : "'''";
    bool is_long = is_at(it, triple);
    const char *quote = is_long ? triple : triple + 2;

    take(it, quote);
    while (!take(it, quote)) {
        if (!*it->next || *it->next == '\r' || (*it->next == '\n' && !is_long))
            refuse(it, "a string is cut off");
        if (!is_raw && take(it, "\\"))
            put_code_point(it, read_escape(it));
        else
            copy(it, 1);
    }
}

static void read_symbol(lexer *it)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "&&", "||"};

    for (size_t index = 0; index < STW_COUNT_OF(pairs); index++)
        if (is_at(it, pairs[index])) {
            copy(it, 2);
            return;
        }
    if (!is_one_of(*it->next, "()[].,?:!<>+-*/%"))
        refuse(it, *it->next == '{' ? "a map or a message" : "an unexpected character");
    copy(it, 1);
}

static stw_cel_token read_token(lexer *it)
{
    stw_cel_token token = {.text = it->texts, .offset = (size_t)(it->next - it->start)};

    if (is_one_of(it->next[is_one_of(*it->next, "rR")], "'\"")) {
        token.kind = STW_CEL_STRING_TOKEN;
        read_string(it);
    } else if (is_one_of(*it->next, DIGITS)) {
        token.kind = STW_CEL_NUMBER_TOKEN;
        token.number = read_number(it);
    } else if (is_one_of(*it->next, LETTERS)) {
        token.kind = STW_CEL_WORD_TOKEN;
        copy(it, strspn(it->next, LETTERS DIGITS));
    } else {
        token.kind = STW_CEL_SYMBOL_TOKEN;
        read_symbol(it);
    }
    token.size = (size_t)(it->texts - token.text);
    *it->texts++ = 0;
    return token;
}

const stw_cel_token *stw_cel_tokenize(stw_arena *arena, stw_str expression)
{
    size_t size = stw_size(expression);
    STW_LIST(stw_cel_token) tokens = {0};

    /* No token's text is longer than the token. */
    lexer it = {expression, expression, STW_NEW(arena, char, 2 * size + 1)};

    for (skip_space_and_comments(&it); it.next < expression + size; skip_space_and_comments(&it))
        STW_PUSH(arena, tokens, read_token(&it));
    STW_PUSH(arena, tokens, (stw_cel_token){STW_CEL_END_TOKEN, "", .offset = size});
    return tokens.items;
}
