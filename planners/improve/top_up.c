#include "planners/improve/top_up.h"

#include <math.h>

typedef struct {
    stw_peers *in, *out; /* `out` is null if no pod need leave */
    uint32_t leavers;
    float gain;
} swap;

static bool is_welcome(const stw_layout *layout, stw_node_id node, const stw_peers *peers)
{
    return stw_may_run_on(peers, layout->view.models[node]) &&
           (!peers->has_rules || stw_rules_allow(layout, node, peers));
}

/* The best swap for the pods of one block, if it beats `best`. */
static swap better_swap(stw_layout *layout, stw_node_id node, size_t number, swap best)
{
    const stw_loose_block *block = &layout->loose.blocks.items[number];
    const stw_host *host = &layout->hosts[node];
    stw_swaps swaps;

    layout->steps += STW_STEPS_A_BLOCK * (1 + host->shares.count);
    stw_weigh_gifts(block, &host->room, &swaps);
    STW_EACH (share, host->shares)
        if (share->peers->mobility == STW_ROAMS)
            stw_weigh_swaps(block, &host->room, share->peers, share->count, (int32_t)(share - host->shares.items),
                            &swaps);
    for (int lane = 0; lane < STW_LANES; lane++) {
        if (!(swaps.gain[lane] > best.gain)) /* an absurd price makes it no number */
            continue;

        stw_peers *in = layout->loose.list.items[number * STW_LANES + (size_t)lane];
        uint32_t leavers = (uint32_t)swaps.leavers[lane];

        layout->steps++;
        if (is_welcome(layout, node, in))
            best = (swap){in, leavers ? host->shares.items[swaps.share[lane]].peers : NULL, leavers, swaps.gain[lane]};
    }
    return best;
}

static swap best_swap(stw_layout *layout, stw_node_id node)
{
    size_t blocks = stw_blocks_in_use(&layout->loose), tried = STW_MIN(blocks, STW_MOST_BLOCKS_TRIED);
    size_t number = tried < blocks ? layout->steps % blocks : 0;
    swap best = {0};

    for (; tried; tried--, number = number + 1 < blocks ? number + 1 : 0)
        best = better_swap(layout, node, number, best);
    return best;
}

static bool make_swap(stw_layout *layout, stw_node_id node, swap chosen)
{
    size_t before = layout->edits.count;
    float given = chosen.out ? (float)chosen.leavers * chosen.out->worth : 0;

    if (chosen.out)
        stw_lift(layout, node, chosen.out, chosen.leavers);
    if ((float)stw_put(layout, node, chosen.in, UINT32_MAX) * chosen.in->worth > given)
        return true;
    stw_undo_edits(layout, before);
    return false;
}

void stw_top_up(stw_layout *layout, stw_node_id node)
{
    for (int swaps = 0; swaps < STW_MOST_SWAPS_A_NODE; swaps++) {
        swap chosen = best_swap(layout, node);

        if (!chosen.in || !make_swap(layout, node, chosen))
            return;
    }
}

static stw_peers *best_filler(stw_layout *layout, stw_node_id node)
{
    stw_peers *best = NULL;
    float least = INFINITY, burdens[STW_LANES];

    for (size_t number = 0; number < stw_blocks_in_use(&layout->loose); number++) {
        stw_peers **peers = &layout->loose.list.items[number * STW_LANES];

        layout->steps += 2 * STW_STEPS_A_BLOCK;
        stw_weigh_burdens(&layout->loose.blocks.items[number], &layout->hosts[node].room, burdens);
        for (int lane = 0; lane < STW_LANES; lane++) {
            if (burdens[lane] < least && is_welcome(layout, node, peers[lane])) {
                least = burdens[lane];
                best = peers[lane];
            }
        }
    }
    return best;
}

void stw_fill(stw_layout *layout, stw_node_id node)
{
    for (stw_peers *next; (next = best_filler(layout, node));) {
        float times = STW_MIN(stw_times_within(next, &layout->hosts[node].room), (float)INT16_MAX);

        if (!stw_put(layout, node, next, 1 + (uint32_t)times / STW_HANDFULS_PER_ROOM))
            return;
    }
}
