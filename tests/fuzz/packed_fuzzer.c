#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tests/fuzz/fuzz.h"

/* The input is a byte for the count of objects, then a stream without its end record. That is added here, since no
 * mutation would keep the checksum right. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!size)
        return 0;

    const uint8_t end[] = {0x93, 0xa3, 'e', 'n', 'd', 0xcc, bytes[0], 0xcf};
    XXH64_canonical_t checksum;
    stw_arena arena = {0};
    stw_bytes stream = {0};

    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes + 1, size - 1));
    stw_append_bytes(&arena, &stream, bytes + 1, size - 1);
    stw_append_bytes(&arena, &stream, end, sizeof end);
    stw_append_bytes(&arena, &stream, &checksum, sizeof checksum);
    fuzz(stream.items, stream.count);
    stw_arena_release(&arena);
    return 0;
}
