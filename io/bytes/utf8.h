/* UTF-8, which input is checked against and output is kept to. */
#pragma once

#include <stddef.h>

/* U+FFFD, which stands in for each byte that is part of no character. */
#define STW_REPLACEMENT "\xef\xbf\xbd"

/* The length of the character that the text starts with, or 0 if that is not well-formed UTF-8. `size` is above 0. */
size_t stw_utf8_length(const char *text, size_t size);
