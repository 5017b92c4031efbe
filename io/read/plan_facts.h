/* A Plan document as the facts that `diff` compares. Its time, its timings, its count of pods and its floor are none.
 */
#pragma once

#include "io/syntax/value.h"
#include "planners/documents/diff.h"

/* They live in the arena, and outlast the document. One that is no Plan is a failure. */
stw_facts stw_facts_of_plan(stw_arena *arena, stw_value document);
