#include "kernel/base/map.h"

void stw_map_reserve(stw_arena *arena, stw_map *map, size_t count)
{
    stw_map grown = {.count = map->count, .capacity = 16};

    while (2 * grown.capacity < 3 * count)
        grown.capacity *= 2;
    if (grown.capacity <= map->capacity)
        return;
    grown.slots = STW_NEW(arena, stw_map_slot, grown.capacity);
    for (size_t index = 0; index < map->capacity; index++) {
        const stw_map_slot *slot = &map->slots[index];

        if (slot->first)
            *stw_map_probe(&grown, ~slot->first, slot->second) = *slot;
    }
    stw_give_back(arena, map->slots, map->capacity * sizeof *map->slots);
    *map = grown;
}
