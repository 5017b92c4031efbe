#define _GNU_SOURCE /* NOLINT: for vasprintf */
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <stowage.h>

void quit(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs(PLUGIN ": ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(STW_ERROR);
}

void *checked(void *memory)
{
    if (!memory)
        quit("out of memory");
    return memory;
}

static char *formatted(const char *format, va_list arguments)
{
    char *text;

    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

void set_text(char **text, const char *format, ...)
{
    char *old = *text;
    va_list arguments;

    va_start(arguments, format);
    *text = formatted(format, arguments);
    va_end(arguments);
    free(old);
}

void add_text(char **text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    char *more = formatted(format, arguments);

    va_end(arguments);
    set_text(text, "%s%s", *text ? *text : "", more);
    free(more);
}

void drop_text(char **text)
{
    free(*text);
    *text = NULL;
}
