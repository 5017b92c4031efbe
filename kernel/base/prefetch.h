/* Cache lines, and starting to fetch those that will be read soon. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define STW_CACHE_LINE 64

/* The first start of a line, from this address on. */
static inline void *stw_next_line(char *memory)
{
    return memory + -(uintptr_t)memory % STW_CACHE_LINE;
}

/* Any address will do. To GCC the builtin has no effect, so it drops the calls of a function that does nothing else;
 * the empty instruction keeps them. */
static inline void stw_prefetch(const void *memory)
{
    __builtin_prefetch(memory);
    __asm__ volatile("");
}

/* It may miss the last line, unless the memory starts one. */
static inline void stw_prefetch_bytes(const void *memory, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += STW_CACHE_LINE)
        stw_prefetch((const char *)memory + offset);
}
