/* What a warning says, whatever it counts. It is read from the text, which is all that a stored plan has. */
#pragma once

#include "kernel/base/arena.h"

/* "1 pod with gates (a/b): ignored" and "3 pods with gates (such as a/c): ignored" are both "pod with gates: ignored".
 */
const char *stw_gist_of_warning(stw_arena *arena, const char *warning);
