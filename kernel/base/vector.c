#include "kernel/base/vector.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "kernel/base/failure.h"

static uint64_t at_least_portable(const int64_t *amounts, int64_t wanted)
{
    uint64_t bits = 0;

    for (int index = 0; index < 64; index++)
        bits |= (uint64_t)(amounts[index] >= wanted) << index;
    return bits;
}

static int32_t lightest_portable(const stw_lanes *blocks, const uint32_t *listed, size_t count, const float *room,
                                 const float *scarcity)
{
    float least = INFINITY;
    int32_t best = -1;

    for (size_t index = 0; index < count; index++) {
        const stw_lanes *block = &blocks[listed[index]];

        for (int lane = 0; lane < STW_LANES; lane++) {
            float sum = (block->weight[0][lane] * scarcity[0] + block->weight[1][lane] * scarcity[1]) +
                        (block->weight[2][lane] * scarcity[2] + block->weight[3][lane] * scarcity[3]);

            if (sum < least && block->size[0][lane] <= room[0] && block->size[1][lane] <= room[1] &&
                block->size[2][lane] <= room[2] && block->size[3][lane] <= room[3]) {
                least = sum;
                best = (int32_t)listed[index] * STW_LANES + lane;
            }
        }
    }
    return best;
}

static const stw_vectors portable = {"portable", at_least_portable, lightest_portable, &stw_portable_score_loops};

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f")))

AVX2 static uint64_t at_least_avx2(const int64_t *amounts, int64_t wanted)
{
    __m256i too_little = _mm256_set1_epi64x(wanted - 1);
    uint64_t bits = 0;

    for (int index = 0; index < 64; index += 4) {
        __m256i enough = _mm256_cmpgt_epi64(_mm256_loadu_si256((const __m256i *)&amounts[index]), too_little);

        bits |= (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(enough)) << index;
    }
    return bits;
}

AVX512 static uint64_t at_least_avx512(const int64_t *amounts, int64_t wanted)
{
    __m512i enough = _mm512_set1_epi64(wanted);
    uint64_t bits = 0;

    for (int index = 0; index < 64; index += 8)
        bits |= (uint64_t)_mm512_cmpge_epi64_mask(_mm512_loadu_si512(&amounts[index]), enough) << index;
    return bits;
}

AVX2 static inline __m256 weigh_axis(const stw_lanes *block, int axis, const float *scarcity)
{
    return _mm256_mul_ps(_mm256_loadu_ps(block->weight[axis]), _mm256_set1_ps(scarcity[axis]));
}

AVX2 static inline __m256i overflows_axis(const stw_lanes *block, int axis, const float *room)
{
    return _mm256_castps_si256(
        _mm256_cmp_ps(_mm256_loadu_ps(block->size[axis]), _mm256_set1_ps(room[axis]), _CMP_GT_OQ));
}

/* The least of eight unsigned numbers, in every lane. */
AVX2 static inline __m256i least_of(__m256i lanes)
{
    lanes = _mm256_min_epu32(lanes, _mm256_permute2x128_si256(lanes, lanes, 1));
    lanes = _mm256_min_epu32(lanes, _mm256_shuffle_epi32(lanes, 0x4e));
    return _mm256_min_epu32(lanes, _mm256_shuffle_epi32(lanes, 0xb1));
}

/* Floats that are not negative order as their bits do, so all ones serves as "does not fit". */
AVX2 static int32_t lightest_avx2(const stw_lanes *blocks, const uint32_t *listed, size_t count, const float *room,
                                  const float *scarcity)
{
    const __m256i ones = _mm256_set1_epi32(-1);
    __m256i least = ones, best = ones;

    for (size_t index = 0; index < count; index++) {
        const stw_lanes *block = &blocks[listed[index]];
        __m256 sum = _mm256_add_ps(_mm256_add_ps(weigh_axis(block, 0, scarcity), weigh_axis(block, 1, scarcity)),
                                   _mm256_add_ps(weigh_axis(block, 2, scarcity), weigh_axis(block, 3, scarcity)));
        __m256i overflows =
            _mm256_or_si256(_mm256_or_si256(overflows_axis(block, 0, room), overflows_axis(block, 1, room)),
                            _mm256_or_si256(overflows_axis(block, 2, room), overflows_axis(block, 3, room)));
        __m256i lower = _mm256_min_epu32(least, _mm256_or_si256(_mm256_castps_si256(sum), overflows));

        best = _mm256_blendv_epi8(_mm256_set1_epi32((int)listed[index] * STW_LANES), best,
                                  _mm256_cmpeq_epi32(lower, least));
        least = lower;
    }

    __m256i losers = _mm256_xor_si256(_mm256_cmpeq_epi32(least, least_of(least)), ones);
    __m256i numbers = _mm256_or_si256(best, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));

    return _mm256_cvtsi256_si32(least_of(_mm256_or_si256(numbers, losers)));
}

const stw_vectors *stw_vectors_at(size_t index)
{
    static const stw_vectors avx512 = {"avx512", at_least_avx512, lightest_avx2, &stw_avx512_score_loops};
    static const stw_vectors avx2 = {"avx2", at_least_avx2, lightest_avx2, &stw_avx2_score_loops};
    const stw_vectors *variants[] = {&avx512, &avx2, &portable};

    /* The first processors with AVX-512, which lack VBMI2, lower their clock for it by more than the scan gains. */
    if (__builtin_cpu_supports("avx512bw") && !__builtin_cpu_supports("avx512vbmi2")) {
        variants[0] = &avx2;
        variants[1] = &avx512;
    }
    index +=
        !__builtin_cpu_supports("avx2") ? 2 : !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("bmi2");
    return index < 3 ? variants[index] : NULL;
}
#else
const stw_vectors *stw_vectors_at(size_t index)
{
    return index == 0 ? &portable : NULL;
}
#endif

const stw_vectors *stw_vectors_named(const char *name)
{
    for (size_t index = 0; stw_vectors_at(index); index++)
        if (!name || strcmp(name, stw_vectors_at(index)->name) == 0)
            return stw_vectors_at(index);
    stw_fail("this processor has no vector variant \"%s\"", name);
}
