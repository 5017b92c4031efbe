/* Strings from malloc. The plugin exits for want of memory. */
#pragma once

#include <stddef.h>

#define PLUGIN "kubectl stowage"
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints the message, and exits with 2. */
_Noreturn void quit(const char *format, ...) PRINTF(1);

/* Returns the memory, unless it is null. */
void *checked(void *memory);

/* Each of these takes a string or null, which its arguments may refer to. */
void set_text(char **text, const char *format, ...) PRINTF(2);
void add_text(char **text, const char *format, ...) PRINTF(2);
void drop_text(char **text);
