/* The loops of score_loops.c, a tile to a vector. */
#include "kernel/base/score_loops.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,bmi2,popcnt"), flatten))

AVX512 static inline __m512d whole(__m512d numbers)
{
    return _mm512_roundscale_pd(numbers, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

AVX512 static inline __m512d weighted_percent(const stw_usage *usage, stw_pressure pressure, bool prefers_full)
{
    __m512d allocatable = _mm512_loadu_pd(usage->allocatable);
    __m512d part = _mm512_min_pd(_mm512_loadu_pd(usage->padded) + pressure.for_fit, allocatable);

    if (!prefers_full)
        part = allocatable - part;
    return whole((part * 100 + 0.5) * _mm512_loadu_pd(usage->reciprocal)) * pressure.weight;
}

AVX512 static inline __m512d share_of(const stw_usage *usage, stw_pressure pressure)
{
    __m512d allocatable = _mm512_loadu_pd(usage->allocatable);

    return _mm512_min_pd(_mm512_loadu_pd(usage->held) + pressure.for_balance, allocatable) / allocatable;
}

AVX512 static inline uint64_t room_in(const stw_usage *usage, stw_pressure pressure)
{
    return _mm512_cmp_pd_mask(_mm512_loadu_pd(usage->held) + pressure.for_room, _mm512_loadu_pd(usage->allocatable),
                              _CMP_LE_OQ);
}

AVX512 static uint64_t rate(const stw_tile *tiles, unsigned which, const stw_rating *shared, uint16_t *sums)
{
    const stw_rating rating = *shared;
    uint64_t room = 0;

    STW_EACH_BIT (index, which, 0) {
        const stw_usage *one = &tiles[index].usage[0], *other = &tiles[index].usage[1];
        __m512d gap = share_of(one, rating.pressures[0]) - share_of(other, rating.pressures[1]);
        __m512d balance = whole((1 - _mm512_abs_pd(gap) / 2) * 100);
        __m512d fit = whole((weighted_percent(one, rating.pressures[0], rating.prefers_full) +
                             weighted_percent(other, rating.pressures[1], rating.prefers_full) + 0.5) *
                            rating.per_weight);

        if (!rating.ignores_balance_before)
            balance = whole((150 + balance - _mm512_loadu_pd(tiles[index].balance)) / 2);

        __m256i both = _mm512_cvttpd_epi32(fit * rating.weight_of_fit + balance * rating.weight_of_balance);

        _mm_storeu_si128((__m128i *)&sums[STW_TILE * index],
                         _mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
        room |= (room_in(one, rating.pressures[0]) & room_in(other, rating.pressures[1])) << STW_TILE * index;
    }
    return room;
}

AVX512 static int32_t greatest(const uint64_t *places, size_t words, const uint16_t *sums)
{
    __m512i low = _mm512_setzero_si512(), high = low;

    for (size_t word = 0; word < words; word++) {
        low = _mm512_mask_max_epu16(low, (__mmask32)places[word], low, _mm512_loadu_si512(&sums[64 * word]));
        high = _mm512_mask_max_epu16(high, places[word] >> 32, high, _mm512_loadu_si512(&sums[64 * word + 32]));
    }
    low = _mm512_max_epu16(low, high);

    __m256i sixteen = _mm256_max_epu16(_mm512_castsi512_si256(low), _mm512_extracti64x4_epi64(low, 1));
    __m128i eight = _mm_max_epu16(_mm256_castsi256_si128(sixteen), _mm256_extracti128_si256(sixteen, 1));

    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(~eight));
}

AVX512 static void add_equal(const uint64_t *places, size_t words, const uint16_t *sums, int32_t sum, uint64_t *others)
{
    __m512i sought = _mm512_set1_epi16((int16_t)sum);

    for (size_t word = 0; word < words; word++) {
        uint64_t low = _mm512_cmpeq_epi16_mask(_mm512_loadu_si512(&sums[64 * word]), sought);
        uint64_t high = _mm512_cmpeq_epi16_mask(_mm512_loadu_si512(&sums[64 * word + 32]), sought);

        others[word] |= places[word] & (high << 32 | low);
    }
}

AVX512 static stw_split_result split(uint64_t *places, size_t words, const uint64_t *mask, const uint64_t *other,
                                     uint64_t *taken)
{
    typedef uint64_t some __attribute__((vector_size(64), aligned(8), may_alias));
    some any_taken = {0}, any_left = {0};

    for (size_t word = 0; word < words; word += sizeof(some) / sizeof *places) {
        some all = *(some *)&places[word], inside = all & *(const some *)&mask[word] & *(const some *)&other[word];

        any_taken |= *(some *)&taken[word] = inside;
        any_left |= *(some *)&places[word] = all ^ inside;
    }
    return (stw_split_result){_mm512_test_epi64_mask((__m512i)any_taken, (__m512i)any_taken),
                              _mm512_test_epi64_mask((__m512i)any_left, (__m512i)any_left)};
}

AVX512 static size_t count(const uint64_t *places, size_t words)
{
    return stw_count_in_words(places, words);
}

/* Not in the AVX2 variant, since some of its processors take hundreds of cycles to deposit bits. */
AVX512 static size_t nth(const uint64_t *places, size_t before)
{
    size_t word = 0;

    for (; stw_count_bits(places[word]) <= before; word++)
        before -= stw_count_bits(places[word]);
    return 64 * word + (size_t)__builtin_ctzll(_pdep_u64(stw_bit(before), places[word]));
}

const stw_score_loops stw_avx512_score_loops = {rate, greatest, add_equal, split, count, nth};
#endif
