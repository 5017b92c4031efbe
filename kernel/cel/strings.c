/* Strings are UTF-8, and are counted in code points. */
#define _GNU_SOURCE

#include "kernel/cel/library.h"

enum {
    STEPS_TO_COMPILE = 100, /* any pattern */
    STEPS_A_PATTERN_BYTE = 8
};

static stw_cel_value part_of(stw_cel_value string, size_t start, size_t end)
{
    return stw_cel_text(STW_CEL_STRING, string.text + start, end - start);
}

/* Where the character ends that starts here. */
static size_t after_character(stw_cel_value string, size_t at)
{
    for (at++; at < string.size && (string.text[at] & 0xc0) == 0x80;)
        at++;
    return at;
}

/* Where the character of this index starts, or the string ends. SIZE_MAX for an index beyond those. */
static size_t offset_of(stw_cel_value string, int64_t index)
{
    size_t at = 0;

    for (; index > 0 && at < string.size; index--)
        at = after_character(string, at);
    return index ? SIZE_MAX : at;
}

STW_CEL_DEFINE(length)
{
    int64_t count = 0;

    for (size_t at = 0; at < arguments[0].size; at = after_character(arguments[0], at))
        count++;
    return stw_cel_int(count);
}

static stw_cel_value between(stw_cel_value string, size_t start, size_t end)
{
    return start > end || end == SIZE_MAX ? stw_cel_fault("index out of range") : part_of(string, start, end);
}

STW_CEL_DEFINE(substring)
{
    stw_cel_value string = arguments[0];

    return between(string, offset_of(string, arguments[1].number), offset_of(string, arguments[2].number));
}

STW_CEL_DEFINE(suffix)
{
    return between(arguments[0], offset_of(arguments[0], arguments[1].number), arguments[0].size);
}

STW_CEL_DEFINE(starts_with)
{
    stw_cel_value string = arguments[0], part = arguments[1];

    return stw_cel_bool(part.size <= string.size && stw_cel_same_text(part_of(string, 0, part.size), part));
}

STW_CEL_DEFINE(ends_with)
{
    stw_cel_value string = arguments[0], part = arguments[1];

    return stw_cel_bool(part.size <= string.size &&
                        stw_cel_same_text(part_of(string, string.size - part.size, string.size), part));
}

STW_CEL_DEFINE(contains)
{
    return stw_cel_bool(memmem(arguments[0].text, arguments[0].size, arguments[1].text, arguments[1].size) != NULL);
}

/* Where the piece ends that starts here. With an empty separator, each character is a piece. */
static size_t end_of_piece(stw_cel_value string, stw_cel_value separator, size_t start)
{
    if (!separator.size)
        return after_character(string, start);

    const char *found = memmem(string.text + start, string.size - start, separator.text, separator.size);

    return found ? (size_t)(found - string.text) : string.size;
}

STW_CEL_DEFINE(split)
{
    stw_cel_value string = arguments[0], separator = arguments[1];
    stw_cel_value *pieces = stw_cel_take(run, (string.size + 1) * sizeof *pieces);
    size_t count = 0;

    if (!pieces)
        return stw_cel_halted(run);
    for (size_t start = 0, end; start < string.size + (separator.size > 0); start = end + separator.size) {
        end = end_of_piece(string, separator, start);
        pieces[count++] = part_of(string, start, end);
    }
    return stw_cel_list(pieces, count);
}

static stw_cel_value with_case(stw_cel_run *run, stw_cel_value string, char from, char to)
{
    char *text = stw_cel_take(run, string.size);

    if (!text)
        return stw_cel_halted(run);
    for (size_t at = 0; at < string.size; at++) {
        char each = string.text[at];

        text[at] = (char)(each >= from && each <= from + ('z' - 'a') ? each - from + to : each);
    }
    return stw_cel_text(STW_CEL_STRING, text, string.size);
}

STW_CEL_DEFINE(lower)
{
    return with_case(run, arguments[0], 'A', 'a');
}

STW_CEL_DEFINE(upper)
{
    return with_case(run, arguments[0], 'a', 'A');
}

STW_CEL_DEFINE(concatenate)
{
    size_t size = (size_t)arguments[0].size + arguments[1].size;
    char *text = stw_cel_take(run, size);

    if (!text)
        return stw_cel_halted(run);
    memcpy(mempcpy(text, arguments[0].text, arguments[0].size), arguments[1].text, arguments[1].size);
    return stw_cel_text(STW_CEL_STRING, text, size);
}

STW_CEL_DEFINE(itself)
{
    return arguments[0];
}

STW_CEL_DEFINE(from_bool)
{
    const char *text = arguments[0].number ? "true" : "false";

    return stw_cel_text(STW_CEL_STRING, text, strlen(text));
}

const stw_regex *stw_cel_pattern(stw_arena *arena, stw_cel_run *run, stw_cel_value pattern)
{
    if (!stw_cel_spend(run, STEPS_TO_COMPILE + (size_t)pattern.size * STEPS_A_PATTERN_BYTE))
        return NULL;

    const stw_regex *regex = stw_regex_compile(arena, pattern.text, pattern.size);

    return regex && stw_cel_spend(run, stw_regex_cost(regex)) ? regex : NULL;
}

stw_cel_value stw_cel_match(stw_cel_run *run, const stw_regex *regex, stw_cel_value text)
{
    if (!stw_cel_spend(run, text.size * stw_regex_cost(regex) / STW_CEL_BYTES_A_STEP))
        return stw_cel_halted(run);
    return stw_cel_bool(stw_regex_is_found(regex, text.text, text.size));
}

typedef struct {
    stw_arena arena;
    stw_cel_run *run;
    stw_cel_value text, pattern, result;
} single_match;

static void compile_and_match(void *context)
{
    single_match *it = context;
    const stw_regex *regex = stw_cel_pattern(&it->arena, it->run, it->pattern);

    it->result = regex ? stw_cel_match(it->run, regex, it->text) : stw_cel_halt(it->run, "a pattern cannot be read");
}

/* Only for a pattern that is no constant. */
STW_CEL_DEFINE(matches)
{
    single_match it = {.run = run, .text = arguments[0], .pattern = arguments[1]};

    stw_with_scratch(&it.arena, compile_and_match, &it);
    return it.result;
}

const stw_cel_overload stw_cel_strings[] = {
    {"size", STW_CEL_FUNCTION | STW_CEL_METHOD, {STW_CEL_STRING}, STW_CEL_TYPE(INT), length},
    {"matches", STW_CEL_FUNCTION | STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE(BOOL), matches},
    {"startsWith", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE(BOOL), starts_with},
    {"endsWith", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE(BOOL), ends_with},
    {"contains", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE(BOOL), contains},
    {"substring", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_INT, STW_CEL_INT}, STW_CEL_TYPE(STRING), substring},
    {"substring", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_INT}, STW_CEL_TYPE(STRING), suffix},
    {"split", STW_CEL_METHOD, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE_OF(LIST, STRING), split},
    {"lowerAscii", STW_CEL_METHOD, {STW_CEL_STRING}, STW_CEL_TYPE(STRING), lower},
    {"upperAscii", STW_CEL_METHOD, {STW_CEL_STRING}, STW_CEL_TYPE(STRING), upper},
    {"+", STW_CEL_FUNCTION, {STW_CEL_STRING, STW_CEL_STRING}, STW_CEL_TYPE(STRING), concatenate},
    {"string", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(STRING), itself},
    {"string", STW_CEL_FUNCTION, {STW_CEL_BOOL}, STW_CEL_TYPE(STRING), from_bool},
    {0},
};
