#include "io/syntax/json_scan.h"

#include <stdint.h>

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t quotes, backslashes, openers, closers, newlines;
} block;

/* The bytes that follow an odd run of backslashes. `carry` says that of the first byte, and then of the next block's.
 */
STW_INLINE uint64_t escaped_bytes(uint64_t backslashes, uint64_t *carry)
{
    uint64_t escaped = *carry;

    *carry = 0;
    for (backslashes &= ~escaped; backslashes;) {
        uint64_t first = backslashes & -backslashes;

        escaped |= first << 1;
        *carry = first >> 63;
        backslashes &= ~(first | first << 1);
    }
    return escaped;
}

STW_INLINE stw_json_extent scan(stw_text text, int depth, block (*classify)(const char *),
                                uint64_t (*prefix_xor)(uint64_t))
{
    uint64_t in_string = 0, escapes_next = 0;
    size_t lines = 0;

    for (size_t at = 0; at < text.size; at += 64) {
        block bits = classify(text.bytes + at);

        if (__builtin_expect((bits.backslashes | escapes_next) != 0, 0))
            bits.quotes &= ~escaped_bytes(bits.backslashes, &escapes_next);

        uint64_t strings = prefix_xor(bits.quotes) ^ in_string;
        uint64_t openers = bits.openers & ~strings, closers = bits.closers & ~strings;
        int closed = __builtin_popcountll(closers), count = 0;

        /* Only a block with that many closers can hold the end. */
        for (uint64_t rest = closed < depth ? 0 : closers; rest; rest &= rest - 1) {
            uint64_t before = (rest & -rest) - 1;
            size_t size = at + (size_t)__builtin_ctzll(rest) + 1;

            if (depth + __builtin_popcountll(openers & before) == ++count)
                return (stw_json_extent){size <= text.size ? size : 0,
                                         lines + (size_t)__builtin_popcountll(bits.newlines & before)};
        }
        depth += __builtin_popcountll(openers) - closed;
        lines += (size_t)__builtin_popcountll(bits.newlines);
        in_string = 0 - (strings >> 63);
    }
    return (stw_json_extent){0};
}

/* The compiler maps these to whatever vectors the processor has. */
typedef signed char sixteen_bytes __attribute__((vector_size(16)));

STW_INLINE uint64_t bits_of(sixteen_bytes matches)
{
    const sixteen_bytes weights = {1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    const uint64_t sum_of_bytes = 0x0101010101010101U;
    uint64_t halves[2];

    matches &= weights;
    memcpy(halves, &matches, sizeof halves);
    return (halves[0] * sum_of_bytes >> 56) | (halves[1] * sum_of_bytes >> 56) << 8;
}

STW_INLINE block classify_portably(const char *bytes)
{
    block bits = {0};

    for (int at = 0; at < 64; at += 16) {
        sixteen_bytes some;

        memcpy(&some, bytes + at, sizeof some);
        bits.quotes |= bits_of(some == '"') << at;
        bits.backslashes |= bits_of(some == '\\') << at;
        bits.openers |= bits_of((some | 0x20) == '{') << at; /* '[' differs in that one bit */
        bits.closers |= bits_of((some | 0x20) == '}') << at;
        bits.newlines |= bits_of(some == '\n') << at;
    }
    return bits;
}

STW_INLINE uint64_t prefix_xor_portably(uint64_t bits)
{
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

stw_json_extent stw_json_scan_portable(stw_text text, int depth)
{
    return scan(text, depth, classify_portably, prefix_xor_portably);
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,pclmul,popcnt")))

AVX2 STW_INLINE uint64_t matches_of(__m256i low, __m256i high, char wanted)
{
    __m256i all = _mm256_set1_epi8(wanted);

    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, all)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, all)) << 32;
}

AVX2 STW_INLINE block classify_with_avx2(const char *bytes)
{
    __m256i low = _mm256_loadu_si256((const void *)bytes), high = _mm256_loadu_si256((const void *)(bytes + 32));
    __m256i fold = _mm256_set1_epi8(0x20);
    __m256i folded_low = _mm256_or_si256(low, fold), folded_high = _mm256_or_si256(high, fold);

    return (block){.quotes = matches_of(low, high, '"'),
                   .backslashes = matches_of(low, high, '\\'),
                   .openers = matches_of(folded_low, folded_high, '{'),
                   .closers = matches_of(folded_low, folded_high, '}'),
                   .newlines = matches_of(low, high, '\n')};
}

AVX2 STW_INLINE uint64_t prefix_xor_by_multiplying(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

AVX2 static stw_json_extent scan_with_avx2(stw_text text, int depth)
{
    return scan(text, depth, classify_with_avx2, prefix_xor_by_multiplying);
}
#endif

stw_json_scan *stw_best_json_scan(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("pclmul"))
        return scan_with_avx2;
#endif
    return stw_json_scan_portable;
}
