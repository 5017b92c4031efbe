/* Bitsets, as arrays of words. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t stw_words_for(size_t bits)
{
    return (bits + 63) / 64;
}

static inline uint64_t stw_bit(size_t index)
{
    return UINT64_C(1) << index % 64;
}

static inline bool stw_has_bit(const uint64_t *words, size_t index)
{
    return (words[index / 64] & stw_bit(index)) != 0;
}

static inline void stw_set_bit(uint64_t *words, size_t index)
{
    words[index / 64] |= stw_bit(index);
}

static inline void stw_clear_bit(uint64_t *words, size_t index)
{
    words[index / 64] &= ~stw_bit(index);
}

static inline size_t stw_count_bits(uint64_t word)
{
    /* The builtin is a library call where the baseline processor lacks the instruction. */
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56;
}

/* Runs with `index` as the position of each set bit of a word, lowest first, plus `base`. */
#define STW_EACH_BIT(index, word, base)                                                    \
    for (uint64_t index##_left = (word), index;                                            \
         index##_left && (index = (base) + (uint64_t)__builtin_ctzll(index##_left), true); \
         index##_left &= index##_left - 1)
