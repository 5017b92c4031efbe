#include "kernel/base/rank.h"

#define FEW_ITEMS 48

static void insertion_sort(stw_ranked *items, size_t count)
{
    for (size_t sorted = 1; sorted < count; sorted++) {
        stw_ranked next = items[sorted];
        size_t position = sorted;

        for (; position && items[position - 1].key > next.key; position--)
            items[position] = items[position - 1];
        items[position] = next;
    }
}

static void sort_by_byte(const stw_ranked *from, stw_ranked *to, size_t count, int shift)
{
    size_t starts[257] = {0};

    for (size_t index = 0; index < count; index++)
        starts[(from[index].key >> shift & 0xff) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t index = 0; index < count; index++)
        to[starts[from[index].key >> shift & 0xff]++] = from[index];
}

void stw_rank_using(stw_ranked *items, size_t count, stw_ranked *spare)
{
    stw_ranked *from = items, *to = spare;
    uint64_t varying = 0;

    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    for (size_t index = 1; index < count; index++)
        varying |= items[index].key ^ items[0].key;
    for (int shift = 0; shift < 64; shift += 8) {
        if (varying >> shift & 0xff) {
            stw_ranked *sorted = to;

            sort_by_byte(from, to, count, shift);
            to = from;
            from = sorted;
        }
    }
    if (from == spare)
        memcpy(items, spare, count * sizeof *spare);
}

void stw_rank(stw_arena *arena, stw_ranking *ranking)
{
    if (ranking->count <= FEW_ITEMS) {
        insertion_sort(ranking->items, ranking->count);
        return;
    }
    STW_RESERVE(arena, *ranking, ranking->count);
    stw_rank_using(ranking->items, ranking->count, ranking->items + ranking->count);
}

/* No branch depends on the amounts, since it could not be predicted. */
size_t stw_count_below(const int64_t *rising, size_t count, int64_t amount)
{
    size_t below = 0;

    for (; count > 1; count -= count / 2)
        below += rising[below + count / 2 - 1] < amount ? count / 2 : 0;
    return below + (count && rising[below] < amount);
}
