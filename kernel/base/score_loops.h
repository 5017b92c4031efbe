/* The loops that score nodes by their resources, and find the best. A word is 64 places, and a tile is 8 of those.
 * Every variant gives the same bits. */
#pragma once

#include "kernel/base/bits.h"

enum {
    STW_TILE = 8,
    STW_TILES_A_WORD = 64 / STW_TILE,
    STW_WORDS_A_STRIDE = 8
};

/* Amounts up to this are exact in the doubles of `rate`. */
#define STW_GREATEST_PLAIN_AMOUNT (INT64_C(1) << 44)

/* Scores from 0 to 100 whose weights add up to no more than this have a sum that fits a lane. */
#define STW_GREATEST_PLAIN_WEIGHT (INT16_MAX / 100)

/* The cpu or the memory of a tile's places. */
typedef struct {
    double allocatable[STW_TILE], reciprocal[STW_TILE];
    double held[STW_TILE], padded[STW_TILE]; /* by the pods there, without and with their padding */
} stw_usage;

typedef struct {
    stw_usage usage[2];
    double balance[STW_TILE]; /* of the two, a whole number from 50 to 100 */
} stw_tile;

/* What a pod requests of one of those, in the eyes of the filter and of each score. */
typedef struct {
    double for_room; /* minus infinity if it needs none */
    double for_fit, for_balance;
    double weight; /* within the score of fit */
} stw_pressure;

/* How NodeResourcesFit and NodeResourcesBalancedAllocation judge a pod by cpu and memory. */
typedef struct {
    stw_pressure pressures[2];
    double per_weight; /* one over the sum of their weights */
    double weight_of_fit, weight_of_balance;
    bool prefers_full;           /* MostAllocated, and not LeastAllocated */
    bool ignores_balance_before; /* the score is the balance itself, and not its change */
} stw_rating;

/* Which of two sets have any place. */
typedef struct {
    bool has_taken, has_left;
} stw_split_result;

typedef struct stw_score_loops {
    /* For those of a word's tiles that have a bit in `which`: returns the places that have room, and sets their
     * weighted sums of the two scores. */
    uint64_t (*rate)(const stw_tile *tiles, unsigned which, const stw_rating *rating, uint16_t *sums);

    /* The greatest sum of the places in so many words, or 0; and a way to add those that have a sum to others. */
    int32_t (*greatest)(const uint64_t *places, size_t words, const uint16_t *sums);
    void (*add_equal)(const uint64_t *places, size_t words, const uint16_t *sums, int32_t sum, uint64_t *others);

    /* Moves the places that are in both masks to `taken`. It may go on to the end of a stride, where there must be
     * none. */
    stw_split_result (*split)(uint64_t *places, size_t words, const uint64_t *mask, const uint64_t *other,
                              uint64_t *taken);

    /* How many places there are; and the one that has so many before it, which must exist. */
    size_t (*count)(const uint64_t *places, size_t words);
    size_t (*nth)(const uint64_t *places, size_t before);
} stw_score_loops;

extern const stw_score_loops stw_portable_score_loops, stw_avx2_score_loops, stw_avx512_score_loops;

/* The last two loops, for each variant to compile with its own instructions. */
static inline size_t stw_count_in_words(const uint64_t *places, size_t words)
{
    size_t count = 0;

    for (size_t word = 0; word < words; word++)
        count += stw_count_bits(places[word]);
    return count;
}

static inline size_t stw_nth_in_words(const uint64_t *places, size_t before)
{
    size_t word = 0, place = 0;

    for (; stw_count_bits(places[word]) <= before; word++)
        before -= stw_count_bits(places[word]);

    /* Halving takes no branch that depends on the bits. */
    for (size_t half = 32; half; half /= 2)
        place += stw_count_bits(places[word] << (64 - place - half)) <= before ? half : 0;
    return 64 * word + place;
}
