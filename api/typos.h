/* What a mistyped word may have meant. */
#pragma once

#include "kernel/base/arena.h"

/* Start with `(stw_nearest){.typed = word}`. */
typedef struct {
    const char *typed;
    const char *word; /* null until a candidate is near enough to suggest */
    size_t distance;
} stw_nearest;

/* Keeps the candidate if it is the nearest so far. Of equals, the first stays. */
void stw_consider(stw_arena *scratch, stw_nearest *nearest, const char *candidate);
