/* The pods that are on no node, laid out for vector scans. */
#pragma once

#include "planners/improve/peers.h"

/* What the scans read of some peers, each in a lane. A lane that is not in use has no pods. */
typedef struct {
    float size[STW_AXES][STW_LANES], per_size[STW_AXES][STW_LANES];
    float worth[STW_LANES];
    float most[STW_LANES]; /* of the loose pods, how many one node could take */
} stw_loose_block;

typedef struct {
    STW_LIST(stw_peers *) list;       /* those that have loose pods */
    STW_LIST(stw_loose_block) blocks; /* the same, in the same order */
} stw_loose;

/* Makes so many more of the peers loose, or fewer. */
void stw_change_loose(stw_arena *arena, stw_loose *loose, stw_peers *peers, int32_t change);

static inline size_t stw_blocks_in_use(const stw_loose *loose)
{
    return (loose->list.count + STW_LANES - 1) / STW_LANES;
}

/* For each lane, a swap that one node could make for its pods. */
typedef struct {
    float gain[STW_LANES];      /* in worth; not positive if there is none */
    int32_t leavers[STW_LANES]; /* how many of the node's pods make way */
    int32_t share[STW_LANES];   /* which they are, if any */
} stw_swaps;

/* The swaps in which no pod leaves. */
void stw_weigh_gifts(const stw_loose_block *block, const stw_extent *room, stw_swaps *swaps);

/* Improves on the swaps with those in which as few as need be leave, of up to `count` of these peers. */
void stw_weigh_swaps(const stw_loose_block *block, const stw_extent *room, const stw_peers *out, uint32_t count,
                     int32_t share, stw_swaps *swaps);

/* For each lane, what one pod takes of the room for its worth, by a norm that favours the room's own shape; infinite if
 * it does not fit. */
void stw_weigh_burdens(const stw_loose_block *block, const stw_extent *room, float *burdens);
