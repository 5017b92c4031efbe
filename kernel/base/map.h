/* A hash map from a pair of words, such as interned pointers, to a word. It cannot be walked, so addresses order
 * nothing. */
#pragma once

#include <stdint.h>

#include "kernel/base/arena.h"
#include "kernel/base/prefetch.h"

typedef union {
    size_t number;
    void *pointer;
    const void *constant;
} stw_map_value;

typedef struct {
    uintptr_t first, second; /* `first` is stored inverted, so that zeros are an empty slot */
    stw_map_value value;
} stw_map_slot;

/* All zeros is an empty map. */
typedef struct {
    stw_map_slot *slots;
    size_t count, capacity;
} stw_map;

/* Makes room for this many keys in all. */
void stw_map_reserve(stw_arena *arena, stw_map *map, size_t count);

static inline size_t stw_map_hash(uintptr_t first, uintptr_t second)
{
    uint64_t hash = (first * 0x9e3779b97f4a7c15U) ^ (second * 0xc2b2ae3d27d4eb4fU);

    return ((hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U) >> 32;
}

/* Starts to fetch the slot of a key that will be looked up soon. */
static inline void stw_map_prefetch(const stw_map *map, uintptr_t first, uintptr_t second)
{
    if (map->count)
        stw_prefetch(&map->slots[stw_map_hash(first, second) & (map->capacity - 1)]);
}

static inline stw_map_slot *stw_map_probe(const stw_map *map, uintptr_t first, uintptr_t second)
{
    for (size_t index = stw_map_hash(first, second);; index++) {
        stw_map_slot *slot = &map->slots[index & (map->capacity - 1)];

        if (!slot->first || (slot->first == ~first && slot->second == second))
            return slot;
    }
}

static inline stw_map_value stw_map_get_words(const stw_map *map, uintptr_t first, uintptr_t second)
{
    return map->count ? stw_map_probe(map, first, second)->value : (stw_map_value){0};
}

static inline stw_map_value *stw_map_at_words(stw_arena *arena, stw_map *map, uintptr_t first, uintptr_t second)
{
    if (3 * (map->count + 1) > 2 * map->capacity)
        stw_map_reserve(arena, map, map->count + 1);

    stw_map_slot *slot = stw_map_probe(map, first, second);

    if (!slot->first) {
        *slot = (stw_map_slot){.first = ~first, .second = second};
        map->count++;
    }
    return &slot->value;
}

/* The value of a key, or zero. Each half of a key is a pointer or a number; the first is never all ones. */
#define STW_MAP_GET(map, first, second) stw_map_get_words(map, (uintptr_t)(first), (uintptr_t)(second))

/* Where a key's value is kept, until the next key is added. A new key starts at zero. */
#define STW_MAP_AT(arena, map, first, second) stw_map_at_words(arena, map, (uintptr_t)(first), (uintptr_t)(second))
