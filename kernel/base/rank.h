/* Sorting ids by a numeric key, in linear time. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "kernel/base/list.h"

typedef struct {
    uint64_t key;
    uint32_t id;
} stw_ranked;

typedef STW_LIST(stw_ranked) stw_ranking;

/* Lowest key first. Equal keys keep their order. The items may move, within the list's arena. */
void stw_rank(stw_arena *arena, stw_ranking *ranking);

/* The same, with room for as many items again at `spare`. */
void stw_rank_using(stw_ranked *items, size_t count, stw_ranked *spare);

/* How many of these rising amounts are less than the one given. */
size_t stw_count_below(const int64_t *rising, size_t count, int64_t amount);

/* A 32-bit key that rises with a number that is not negative. */
static inline uint32_t stw_rising(double number)
{
    float rounded = (float)number;
    uint32_t bits;

    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

static inline uint32_t stw_falling(double number)
{
    return ~stw_rising(number);
}

/* A number that looks random, and depends on nothing but these two. */
static inline uint32_t stw_scramble(uint64_t seed, uint64_t id)
{
    uint64_t mixed = (seed * 0x9e3779b97f4a7c15U + id + 1) * 0xbf58476d1ce4e5b9U;

    return (uint32_t)((mixed ^ mixed >> 31) * 0x94d049bb133111ebU >> 32);
}

/* A factor between 1 - spread and 1 + spread; exactly 1 for seed 0. */
static inline double stw_jitter(uint64_t seed, uint64_t id, double spread)
{
    return seed ? 1 + spread * ((double)stw_scramble(seed, id) / 2147483648.0 - 1) : 1;
}
