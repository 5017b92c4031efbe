/* Text that is safe to show on a terminal. */
#pragma once

#include "kernel/base/arena.h"

/* The text with an escape, such as "\x1b", for each byte of a control character, of a character that reorders or
 * breaks lines, or of malformed UTF-8. Text that needs none is returned as it is. */
const char *stw_printable(stw_arena *arena, const char *text);
