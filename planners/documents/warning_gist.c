#include "planners/documents/warning_gist.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define SUCH_AS " (such as "

static void cut(char *first, const char *end)
{
    memmove(first, end, strlen(end) + 1);
}

/* Past "3 " or "3 of 8 ". */
static const char *after_count(const char *text)
{
    const char *end = text + strspn(text, DIGITS);

    if (end > text && strncmp(end, " of ", 4) == 0)
        end += 4 + strspn(end + 4, DIGITS);
    return end > text && *end == ' ' ? end + 1 : text;
}

/* The bracket before the outcome, or null. */
static char *example_in(char *text)
{
    char *close = strstr(text, "): "), *open = NULL;

    for (char *next = text; close && (next = strstr(next, " (")) && next < close; next++)
        open = next;
    return open;
}

/* Only a plural noun has several examples to choose from, and it is the first word that ends in "s". */
static void cut_example_and_plural(char *gist)
{
    char *example = example_in(gist), *plural = strstr(gist, "s ");

    if (!example)
        return;

    bool is_plural = strncmp(example, SUCH_AS, strlen(SUCH_AS)) == 0 && plural && plural < example;

    cut(example, strstr(example, "): ") + 1);
    if (is_plural)
        cut(plural, plural + 1);
}

const char *stw_gist_of_warning(stw_arena *arena, const char *warning)
{
    char *gist = stw_format(arena, "%s", after_count(warning));

    if (after_count(warning) != warning)
        cut_example_and_plural(gist);
    for (char *open; (open = strstr(gist, SUCH_AS)) && strchr(open, ')');)
        cut(open, strchr(open, ')') + 1);
    return gist;
}
