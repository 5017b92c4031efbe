/* The types of expressions, and the overloads that they select. */
#pragma once

#include "kernel/cel/tree.h"

/* Whether a list may hold it. */
bool stw_cel_is_scalar(stw_cel_kind kind);

/* Fails unless it may be a bool. */
void stw_cel_expect_bool(stw_cel_type type);

/* The type of what is one or the other. Fails if they have nothing in common. */
stw_cel_type stw_cel_either(stw_cel_type one, stw_cel_type other);

/* Returns the overloads that may take these arguments, and then null, and gives their result. Fails if there is none.
 */
const stw_cel_overload *const *stw_cel_resolve(stw_arena *arena, const char *name, stw_cel_style style,
                                               const stw_cel_node *const *arguments, size_t count,
                                               stw_cel_type *result);
