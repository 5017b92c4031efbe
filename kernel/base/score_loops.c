/* The portable variant, which the compiler vectorises for the baseline processor. The others follow it step by step. */
#include "kernel/base/score_loops.h"

#include <math.h>

#include "kernel/base/arena.h"

#define EACH_LANE(lane, count) _Pragma("omp simd") for (size_t lane = 0; lane < (count); lane++)

/* Adding a half before multiplying by the reciprocal gives the integer quotient, with no division. */
static inline double quotient(double dividend, double reciprocal)
{
    return (int32_t)((dividend + 0.5) * reciprocal);
}

static inline double weighted_percent(const stw_usage *usage, size_t lane, stw_pressure pressure, bool prefers_full)
{
    double allocatable = usage->allocatable[lane], used = STW_MIN(usage->padded[lane] + pressure.for_fit, allocatable);

    return quotient((prefers_full ? used : allocatable - used) * 100, usage->reciprocal[lane]) * pressure.weight;
}

static inline double share_of(const stw_usage *usage, size_t lane, stw_pressure pressure)
{
    return STW_MIN(usage->held[lane] + pressure.for_balance, usage->allocatable[lane]) / usage->allocatable[lane];
}

static inline uint64_t room_in(const stw_usage *usage, size_t lane, stw_pressure pressure)
{
    return usage->held[lane] + pressure.for_room <= usage->allocatable[lane];
}

static inline void score_fit(const stw_tile *tile, const stw_rating *rating, bool prefers_full, double *scores)
{
    EACH_LANE (lane, STW_TILE)
        scores[lane] = quotient(weighted_percent(&tile->usage[0], lane, rating->pressures[0], prefers_full) +
                                    weighted_percent(&tile->usage[1], lane, rating->pressures[1], prefers_full),
                                rating->per_weight);
}

static void score_balance(const stw_tile *tile, const stw_rating *rating, double *restrict scores)
{
    EACH_LANE (lane, STW_TILE) {
        double gap = share_of(&tile->usage[0], lane, rating->pressures[0]) -
                     share_of(&tile->usage[1], lane, rating->pressures[1]);

        scores[lane] = (int32_t)((1 - fabs(gap) / 2) * 100);
    }
    if (!rating->ignores_balance_before)
        EACH_LANE (lane, STW_TILE)
            scores[lane] = (int32_t)((150 + scores[lane] - tile->balance[lane]) / 2);
}

static uint64_t rate(const stw_tile *tiles, unsigned which, const stw_rating *rating, uint16_t *sums)
{
    uint64_t room = 0;

    STW_EACH_BIT (index, which, 0) {
        const stw_tile *tile = &tiles[index];
        double fit[STW_TILE], balance[STW_TILE];

        if (rating->prefers_full)
            score_fit(tile, rating, true, fit);
        else
            score_fit(tile, rating, false, fit);
        score_balance(tile, rating, balance);
        EACH_LANE (lane, STW_TILE)
            sums[STW_TILE * index + lane] =
                (uint16_t)(int32_t)(fit[lane] * rating->weight_of_fit + balance[lane] * rating->weight_of_balance);
        for (size_t lane = 0; lane < STW_TILE; lane++)
            room |= (room_in(&tile->usage[0], lane, rating->pressures[0]) &
                     room_in(&tile->usage[1], lane, rating->pressures[1]))
                    << (STW_TILE * index + lane);
    }
    return room;
}

/* The sums of a tile. They are signed, since SSE2 has no other maximum. */
typedef int16_t eight __attribute__((vector_size(16), aligned(2), may_alias));

static const eight lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};

static int32_t greatest(const uint64_t *places, size_t words, const uint16_t *sums)
{
    int16_t best[STW_TILE] = {0}, found = 0;

    for (size_t word = 0; word < words; word++) {
        if (!places[word])
            continue;
#pragma GCC unroll 8
        for (size_t first = 0; first < 64; first += STW_TILE) {
            eight counts = (lane_bits & (int16_t)(places[word] >> first)) == lane_bits;
            eight counted = *(const eight *)&sums[64 * word + first] & counts;

            EACH_LANE (lane, STW_TILE)
                best[lane] = (int16_t)STW_MAX(counted[lane], best[lane]);
        }
    }
    for (size_t lane = 0; lane < STW_TILE; lane++)
        found = (int16_t)STW_MAX(found, best[lane]);
    return found;
}

static void add_equal(const uint64_t *places, size_t words, const uint16_t *sums, int32_t sum, uint64_t *others)
{
    typedef uint64_t two __attribute__((vector_size(16)));

    for (size_t word = 0; word < words; word++) {
        uint64_t equal = 0;

        if (!places[word])
            continue;
#pragma GCC unroll 8
        for (size_t first = 0; first < 64; first += STW_TILE) {
            two bits = (two)((*(const eight *)&sums[64 * word + first] == (int16_t)sum) & lane_bits);

            /* The product adds up the four lanes of a word, in its top lane. */
            equal |= ((bits[0] | bits[1]) * 0x0001000100010001U >> 48) << first;
        }
        others[word] |= places[word] & equal;
    }
}

static stw_split_result split(uint64_t *places, size_t words, const uint64_t *mask, const uint64_t *other,
                              uint64_t *taken)
{
    typedef uint64_t some __attribute__((vector_size(16), aligned(8), may_alias));
    some any_taken = {0}, any_left = {0};

    for (size_t word = 0; word < words; word += sizeof(some) / sizeof *places) {
        some all = *(some *)&places[word], inside = all & *(const some *)&mask[word] & *(const some *)&other[word];

        any_taken |= *(some *)&taken[word] = inside;
        any_left |= *(some *)&places[word] = all ^ inside;
    }
    return (stw_split_result){any_taken[0] | any_taken[1], any_left[0] | any_left[1]};
}

const stw_score_loops stw_portable_score_loops = {rate,  greatest,           add_equal,
                                                  split, stw_count_in_words, stw_nth_in_words};
