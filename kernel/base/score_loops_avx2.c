/* The loops of score_loops.c, half a tile to a vector. */
#include "kernel/base/score_loops.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt"), flatten))

AVX2 static inline __m256d whole(__m256d numbers)
{
    return _mm256_round_pd(numbers, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

AVX2 static inline __m256d weighted_percent(const stw_usage *usage, size_t lane, stw_pressure pressure,
                                            bool prefers_full)
{
    __m256d allocatable = _mm256_loadu_pd(&usage->allocatable[lane]);
    __m256d part = _mm256_min_pd(_mm256_loadu_pd(&usage->padded[lane]) + pressure.for_fit, allocatable);

    if (!prefers_full)
        part = allocatable - part;
    return whole((part * 100 + 0.5) * _mm256_loadu_pd(&usage->reciprocal[lane])) * pressure.weight;
}

AVX2 static inline __m256d share_of(const stw_usage *usage, size_t lane, stw_pressure pressure)
{
    __m256d allocatable = _mm256_loadu_pd(&usage->allocatable[lane]);

    return _mm256_min_pd(_mm256_loadu_pd(&usage->held[lane]) + pressure.for_balance, allocatable) / allocatable;
}

AVX2 static inline __m256d room_in(const stw_usage *usage, size_t lane, stw_pressure pressure)
{
    return _mm256_cmp_pd(_mm256_loadu_pd(&usage->held[lane]) + pressure.for_room,
                         _mm256_loadu_pd(&usage->allocatable[lane]), _CMP_LE_OQ);
}

/* Each of these two is for the four places from `lane` on. */
AVX2 static inline uint64_t room_at(const stw_tile *tile, size_t lane, const stw_rating *rating)
{
    return (uint64_t)_mm256_movemask_pd(_mm256_and_pd(room_in(&tile->usage[0], lane, rating->pressures[0]),
                                                      room_in(&tile->usage[1], lane, rating->pressures[1])));
}

AVX2 static inline __m128i sums_at(const stw_tile *tile, size_t lane, const stw_rating *rating)
{
    const stw_usage *one = &tile->usage[0], *other = &tile->usage[1];
    __m256d gap = share_of(one, lane, rating->pressures[0]) - share_of(other, lane, rating->pressures[1]);
    __m256d balance = whole((1 - _mm256_andnot_pd(_mm256_set1_pd(-0.0), gap) / 2) * 100);
    __m256d fit = whole((weighted_percent(one, lane, rating->pressures[0], rating->prefers_full) +
                         weighted_percent(other, lane, rating->pressures[1], rating->prefers_full) + 0.5) *
                        rating->per_weight);

    if (!rating->ignores_balance_before)
        balance = whole((150 + balance - _mm256_loadu_pd(&tile->balance[lane])) / 2);
    return _mm256_cvttpd_epi32(fit * rating->weight_of_fit + balance * rating->weight_of_balance);
}

AVX2 static uint64_t rate(const stw_tile *tiles, unsigned which, const stw_rating *shared, uint16_t *sums)
{
    const stw_rating rating = *shared;
    uint64_t room = 0;

    STW_EACH_BIT (index, which, 0) {
        const stw_tile *tile = &tiles[index];

        _mm_storeu_si128((__m128i *)&sums[STW_TILE * index],
                         _mm_packus_epi32(sums_at(tile, 0, &rating), sums_at(tile, 4, &rating)));
        room |= (room_at(tile, 4, &rating) << 4 | room_at(tile, 0, &rating)) << STW_TILE * index;
    }
    return room;
}

AVX2 static inline __m256i sixteen_at(const uint16_t *sums)
{
    return _mm256_loadu_si256((const __m256i *)sums);
}

/* The sums of the places among the lowest sixteen, and zeros for the others. */
AVX2 static inline __m256i sixteen_among(uint64_t places, const uint16_t *sums)
{
    __m256i lane_bits =
        _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);

    return _mm256_cmpeq_epi16(_mm256_set1_epi16((int16_t)places) & lane_bits, lane_bits) & sixteen_at(sums);
}

AVX2 static int32_t greatest(const uint64_t *places, size_t words, const uint16_t *sums)
{
    __m256i best = _mm256_setzero_si256();

    for (size_t word = 0; word < words; word++)
#pragma GCC unroll 4
        for (size_t first = 0; first < 64; first += 16)
            best = _mm256_max_epu16(best, sixteen_among(places[word] >> first, &sums[64 * word + first]));

    __m128i eight = _mm_max_epu16(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));

    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(~eight));
}

/* A bit for each of 32 sums. Packing interleaves the halves of its operands, which the permutation undoes. */
AVX2 static inline uint64_t equal_to(__m256i sought, const uint16_t *sums)
{
    __m256i bytes = _mm256_packs_epi16(_mm256_cmpeq_epi16(sixteen_at(sums), sought),
                                       _mm256_cmpeq_epi16(sixteen_at(sums + 16), sought));

    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0)));
}

AVX2 static void add_equal(const uint64_t *places, size_t words, const uint16_t *sums, int32_t sum, uint64_t *others)
{
    __m256i sought = _mm256_set1_epi16((int16_t)sum);

    for (size_t word = 0; word < words; word++)
        others[word] |=
            places[word] & (equal_to(sought, &sums[64 * word + 32]) << 32 | equal_to(sought, &sums[64 * word]));
}

AVX2 static stw_split_result split(uint64_t *places, size_t words, const uint64_t *mask, const uint64_t *other,
                                   uint64_t *taken)
{
    typedef uint64_t some __attribute__((vector_size(32), aligned(8), may_alias));
    some any_taken = {0}, any_left = {0};

    for (size_t word = 0; word < words; word += sizeof(some) / sizeof *places) {
        some all = *(some *)&places[word], inside = all & *(const some *)&mask[word] & *(const some *)&other[word];

        any_taken |= *(some *)&taken[word] = inside;
        any_left |= *(some *)&places[word] = all ^ inside;
    }
    return (stw_split_result){!_mm256_testz_si256((__m256i)any_taken, (__m256i)any_taken),
                              !_mm256_testz_si256((__m256i)any_left, (__m256i)any_left)};
}

AVX2 static size_t count(const uint64_t *places, size_t words)
{
    return stw_count_in_words(places, words);
}

AVX2 static size_t nth(const uint64_t *places, size_t before)
{
    return stw_nth_in_words(places, before);
}

const stw_score_loops stw_avx2_score_loops = {rate, greatest, add_equal, split, count, nth};
#endif
