/* Regular expressions as Go reads them. A search takes time in proportion to the text, whatever the pattern. */
#pragma once

#include "kernel/base/arena.h"

/* Threads may share one. */
typedef struct stw_regex stw_regex;

/* It lasts as long as the arena's memory. Null if the pattern is wrong, is over 10 KiB, or would need over 1 MiB. */
const stw_regex *stw_regex_compile(stw_arena *arena, const char *pattern, size_t size);

/* Whether some part of the text matches. */
bool stw_regex_is_found(const stw_regex *regex, const char *text, size_t size);

/* The number of its instructions, which bounds the work for each byte of a text. */
size_t stw_regex_cost(const stw_regex *regex);
