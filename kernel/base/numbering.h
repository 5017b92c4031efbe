/* Finding the equal ones among many keys at once, in a fraction of a map's time and memory. */
#pragma once

#include "kernel/base/map.h"

/* Each half is a pointer or a number. */
typedef struct {
    uintptr_t first, second;
} stw_key_pair;

/* Equal keys share a number. Numbers rise from 0, in order of first appearance. */
typedef struct {
    size_t count;
    uint32_t *numbers; /* by key */
    uint32_t *firsts;  /* by number: the first key that has it */
} stw_numbering;

stw_numbering stw_number_keys(stw_arena *arena, const stw_key_pair *keys, size_t count);

static inline bool stw_is_first_of_its_number(const stw_numbering *numbering, size_t key)
{
    return numbering->firsts[numbering->numbers[key]] == key;
}
