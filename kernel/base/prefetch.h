/* Starting to fetch memory that will be read soon. */
#pragma once

/* Any address will do. To GCC the builtin has no effect, so it drops the calls of a function that does nothing else;
 * the empty instruction keeps them. */
static inline void stw_prefetch(const void *memory)
{
    __builtin_prefetch(memory);
    __asm__ volatile("");
}
