#include "kernel/state/selector_text.h"

#include "kernel/base/list.h"
#include "kernel/state/matching.h"

#define SPACES " \t\r\n"
#define SYMBOLS ",=!()<>"

typedef struct {
    stw_interner *interner;
    stw_arena *scratch;
    const char *text, *next;
} parser;

static _Noreturn void expected(const parser *input, const char *what)
{
    if (!*input->next)
        stw_fail("selector \"%s\": expected %s at the end", input->text, what);
    stw_fail("selector \"%s\": expected %s at \"%s\"", input->text, what, input->next);
}

static void advance(parser *input, size_t length)
{
    input->next += length;
    input->next += strspn(input->next, SPACES);
}

static bool take_symbol(parser *input, const char *symbol)
{
    if (!stw_starts_with(input->next, symbol))
        return false;
    advance(input, strlen(symbol));
    return true;
}

static bool take_keyword(parser *input, const char *keyword)
{
    return strcspn(input->next, SPACES SYMBOLS) == strlen(keyword) && take_symbol(input, keyword);
}

/* It may be empty, as a label's value may. */
static stw_str take_word(parser *input)
{
    size_t length = strcspn(input->next, SPACES SYMBOLS);
    stw_str word = stw_intern(input->interner, input->next, length);

    advance(input, length);
    return word;
}

static const stw_str *take_value(parser *input)
{
    stw_str value = take_word(input);

    return stw_intern(input->interner, &value, sizeof value);
}

static const stw_str *take_integer(parser *input)
{
    parser start = *input;
    const stw_str *values = take_value(input);
    int64_t number;

    if (!stw_parse_integer(values[0], &number))
        expected(&start, "an integer");
    return values;
}

static const stw_str *take_set(parser *input)
{
    STW_LIST(stw_str) values = {0};

    if (!take_symbol(input, "("))
        expected(input, "\"(\"");
    do
        STW_PUSH(input->scratch, values, take_word(input));
    while (take_symbol(input, ","));
    if (!take_symbol(input, ")"))
        expected(input, "\",\" or \")\"");
    return STW_INTERN_LIST(input->interner, values.items, values.count);
}

static stw_requirement take_requirement(parser *input)
{
    bool negated = take_symbol(input, "!");
    stw_str key = take_word(input);

    if (!stw_size(key))
        expected(input, "a label's key");
    if (negated)
        return (stw_requirement){key, NULL, STW_DOES_NOT_EXIST};
    if (take_symbol(input, "==") || take_symbol(input, "="))
        return (stw_requirement){key, take_value(input), STW_IN};
    if (take_symbol(input, "!="))
        return (stw_requirement){key, take_value(input), STW_NOT_IN};
    if (take_symbol(input, ">"))
        return (stw_requirement){key, take_integer(input), STW_GREATER};
    if (take_symbol(input, "<"))
        return (stw_requirement){key, take_integer(input), STW_LESS};
    if (take_keyword(input, "in"))
        return (stw_requirement){key, take_set(input), STW_IN};
    if (take_keyword(input, "notin"))
        return (stw_requirement){key, take_set(input), STW_NOT_IN};
    if (*input->next && *input->next != ',')
        expected(input, "one of =, ==, !=, <, >, in and notin");
    return (stw_requirement){key, NULL, STW_EXISTS};
}

const stw_requirement *stw_parse_selector(stw_interner *interner, stw_arena *scratch, const char *text)
{
    parser input = {interner, scratch, text, text};
    STW_LIST(stw_requirement) requirements = {0};

    advance(&input, 0);
    do
        STW_PUSH(scratch, requirements, take_requirement(&input));
    while (take_symbol(&input, ","));
    if (*input.next)
        expected(&input, "\",\"");
    return STW_INTERN_LIST(interner, requirements.items, requirements.count);
}
