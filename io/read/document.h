/* One whole document that is no cluster state, such as a plan, in any format that read.h takes. */
#pragma once

#include "io/syntax/value.h"

/* The value lives in the arena, and its failures name the input. The path "-" is standard input. */
stw_value stw_read_document(stw_arena *arena, const char *path);
stw_value stw_read_document_bytes(stw_arena *arena, const void *bytes, size_t size, const char *name);
