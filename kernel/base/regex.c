#include "kernel/base/regex.h"

#include "kernel/base/re2_bridge.h"

enum {
    LONGEST_PATTERN = 10 << 10
};

static bool is_yes(stw_re2_answer answer)
{
    if (answer == STW_RE2_OUT_OF_MEMORY)
        stw_fail_out_of_memory();
    return answer == STW_RE2_YES;
}

/* RE2 has \C, for any byte. Go refuses it. */
static bool has_any_byte(const char *pattern, size_t size)
{
    for (size_t at = 0; at + 1 < size; at++)
        if (pattern[at] == '\\' && pattern[++at] == 'C')
            return true;
    return false;
}

const stw_regex *stw_regex_compile(stw_arena *arena, const char *pattern, size_t size)
{
    if (size > LONGEST_PATTERN || has_any_byte(pattern, size))
        return NULL;

    void **regex = stw_arena_place_for(arena, stw_re2_destroy);

    return is_yes(stw_re2_compile(pattern, size, regex)) ? *regex : NULL;
}

bool stw_regex_is_found(const stw_regex *regex, const char *text, size_t size)
{
    return is_yes(stw_re2_find(regex, text, size));
}

size_t stw_regex_cost(const stw_regex *regex)
{
    return stw_re2_instructions(regex);
}
