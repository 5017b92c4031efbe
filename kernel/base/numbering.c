#include "kernel/base/numbering.h"

/* A key's slot is fetched so many keys before its turn. */
#define AHEAD 16

static size_t home_of(stw_key_pair key, size_t capacity)
{
    return stw_map_hash(key.first, key.second) & (capacity - 1);
}

stw_numbering stw_number_keys(stw_arena *arena, const stw_key_pair *keys, size_t count)
{
    stw_numbering found = {0, STW_NEW(arena, uint32_t, count), STW_NEW(arena, uint32_t, count)};
    size_t capacity = 16;

    while (capacity < 2 * count)
        capacity *= 2;

    uint32_t *slots = STW_NEW(arena, uint32_t, capacity); /* a key's index + 1 */

    for (uint32_t index = 0; index < count; index++) {
        stw_key_pair key = keys[index];
        size_t slot = home_of(key, capacity);

        if (index + AHEAD < count)
            stw_prefetch(&slots[home_of(keys[index + AHEAD], capacity)]);
        while (slots[slot] && (keys[slots[slot] - 1].first != key.first || keys[slots[slot] - 1].second != key.second))
            slot = (slot + 1) & (capacity - 1);
        if (!slots[slot]) {
            slots[slot] = index + 1;
            found.numbers[index] = (uint32_t)found.count;
            found.firsts[found.count++] = index;
        }
        found.numbers[index] = found.numbers[slots[slot] - 1];
    }
    stw_give_back(arena, slots, capacity * sizeof *slots);
    return found;
}
