/* Each loop over lanes is free of branches, so that the compiler makes vector code of it. */
#include "planners/improve/loose.h"

#include <math.h>

static void write_count(stw_loose *loose, const stw_peers *peers)
{
    loose->blocks.items[peers->position / STW_LANES].most[peers->position % STW_LANES] =
        (float)(peers->is_solitary ? STW_MIN(peers->loose, 1) : peers->loose);
}

static void write_lane(stw_loose *loose, stw_peers *peers, uint32_t position)
{
    stw_loose_block *block = &loose->blocks.items[position / STW_LANES];

    loose->list.items[peers->position = position] = peers;
    for (int axis = 0; axis < STW_AXES; axis++) {
        block->size[axis][position % STW_LANES] = peers->size.on[axis];
        block->per_size[axis][position % STW_LANES] = peers->per_size.on[axis];
    }
    block->worth[position % STW_LANES] = peers->worth;
}

void stw_change_loose(stw_arena *arena, stw_loose *loose, stw_peers *peers, int32_t change)
{
    if (!peers->loose) {
        if (loose->list.count == loose->blocks.count * STW_LANES)
            STW_PUSH(arena, loose->blocks, (stw_loose_block){0});
        STW_PUSH(arena, loose->list, peers);
        write_lane(loose, peers, (uint32_t)loose->list.count - 1);
    }
    peers->loose += (uint32_t)change;
    if (peers->loose) {
        write_count(loose, peers);
        return;
    }

    stw_peers *last = loose->list.items[--loose->list.count];

    write_lane(loose, last, peers->position);
    write_count(loose, last);
    loose->blocks.items[loose->list.count / STW_LANES].most[loose->list.count % STW_LANES] = 0;
}

static inline float least(float one, float other)
{
    return one < other ? one : other;
}

static inline float greatest(float one, float other)
{
    return one > other ? one : other;
}

/* Of a number that is not negative, and that an int32_t holds. */
static inline float whole_part(float number)
{
    return (float)(int32_t)number;
}

/* The worth of as many of the lane's pods as fit the room, once so many pods of this size have left. Sizes are whole
 * numbers, so half a unit makes up for the rounding of their inverses. */
static inline float worth_within(const stw_loose_block *block, int lane, const stw_extent *room, float leavers,
                                 const stw_extent *size)
{
#define TIMES(axis) ((room->on[axis] + 0.5F + leavers * size->on[axis]) * block->per_size[axis][lane])
    float times = least(least(TIMES(0), TIMES(1)), least(TIMES(2), TIMES(3)));
#undef TIMES

    return whole_part(greatest(least(times, block->most[lane]), 0)) * block->worth[lane];
}

void stw_weigh_gifts(const stw_loose_block *restrict block, const stw_extent *restrict room, stw_swaps *restrict swaps)
{
    for (int lane = 0; lane < STW_LANES; lane++) {
        swaps->gain[lane] = worth_within(block, lane, room, 0, room);
        swaps->leavers[lane] = 0;
        swaps->share[lane] = 0;
    }
}

void stw_weigh_swaps(const stw_loose_block *restrict block, const stw_extent *restrict room,
                     const stw_peers *restrict out, uint32_t count, int32_t share, stw_swaps *restrict swaps)
{
    float loss = STW_LEAST_WORTH_GAIN * out->worth, last = (float)(count - 1);

    for (int lane = 0; lane < STW_LANES; lane++) {
#define TIMES(axis) ((block->size[axis][lane] - (room->on[axis] + 0.5F)) * out->per_size.on[axis])
        float times = greatest(greatest(TIMES(0), TIMES(1)), greatest(TIMES(2), TIMES(3)));
#undef TIMES
        float leavers = 1 + whole_part(greatest(least(times, last), 0));
        float gain = worth_within(block, lane, room, leavers, &out->size) - leavers * loss;
        int32_t is_better = -(gain > swaps->gain[lane]); /* as a mask */

        swaps->leavers[lane] ^= is_better & (swaps->leavers[lane] ^ (int32_t)leavers);
        swaps->share[lane] ^= is_better & (swaps->share[lane] ^ share);
        swaps->gain[lane] = greatest(gain, swaps->gain[lane]);
    }
}

void stw_weigh_burdens(const stw_loose_block *restrict block, const stw_extent *restrict room, float *restrict burdens)
{
    stw_extent per_room;

    for (int axis = 0; axis < STW_AXES; axis++)
        per_room.on[axis] = 1 / greatest(room->on[axis], 1);
    for (int lane = 0; lane < STW_LANES; lane++) {
#define EXCESS(axis) (block->size[axis][lane] - room->on[axis])
#define SQUARE(axis) (block->size[axis][lane] * per_room.on[axis] * (block->size[axis][lane] * per_room.on[axis]))
        float excess = greatest(greatest(EXCESS(0), EXCESS(1)), greatest(EXCESS(2), EXCESS(3)));
        float sum = (SQUARE(0) * SQUARE(0) + SQUARE(1) * SQUARE(1)) + (SQUARE(2) * SQUARE(2) + SQUARE(3) * SQUARE(3));
#undef EXCESS
#undef SQUARE
        float worth = block->worth[lane] * block->worth[lane];
        float burden = sum / greatest(worth * worth, 1e-30F);

        burdens[lane] = greatest(excess, 1 - block->most[lane]) > 0 ? INFINITY : burden;
    }
}
