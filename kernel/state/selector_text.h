/* Label selectors as kubectl's -l takes them: "pool=old,tier!=db,zone in (a,b),gpu,!spot,generation>3". */
#pragma once

#include "kernel/state/values.h"

/* The interned selector. Text that is malformed is a failure, and so is an empty one, which is more often an unset
 * shell variable than a wish for every node. */
const stw_requirement *stw_parse_selector(stw_interner *interner, stw_arena *scratch, const char *text);
