#include "kernel/search/tightest_fit.h"

#include "kernel/base/rank.h"
#include "kernel/search/search.h"

static int score_on(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_volume_choices *scratch)
{
    stw_choose_volumes(sim->arena, sim, class, node, scratch);
    return stw_capacity_score(scratch);
}

static stw_node_id by_nodes(const stw_simulation *sim, const stw_class *class, stw_node_id first, stw_node_id end,
                            stw_volume_choices *scratch)
{
    stw_node_id best = STW_NONE;
    int best_score = -1, highest = 0;
    stw_search search;

    STW_EACH (claim, class->constraints->waiting_pvcs)
        if (stw_is_choosing(sim, *claim) && ((*claim)->shelf || (*claim)->reserved.count))
            highest = 100;
    stw_search_start(&search, sim, class, (stw_area){.first = first, .end = end});
    for (stw_node_id node; best_score < highest && (node = stw_search_next(&search)) != STW_NONE;) {
        int score = score_on(sim, class, node, scratch);

        if (score > best_score) {
            best_score = score;
            best = node;
        }
    }
    return best;
}

/* With one claim to bind, the first volume by size that some node can use gives the highest score. So thousands of
 * local volumes cost no walk over all nodes. */
static stw_node_id by_volumes(const stw_simulation *sim, const stw_class *class, const stw_pvc_record *claim)
{
    const stw_volume_records *volumes = &claim->shelf->all;
    const bool *taken = &sim->volume_taken[volumes->items[0]->rank], *end = taken + volumes->count;
    const stw_node_set *tried = NULL;

    for (const bool *next =
             taken + stw_count_below(claim->shelf->sizes.items, volumes->count, claim->claim->terms.size);
         (next = memchr(next, false, (size_t)(end - next))); next++) {
        const stw_volume_record *volume = volumes->items[next - taken];

        if (volume->affinity == tried || !stw_volume_suits(volume->volume, claim->claim))
            continue;
        tried = volume->affinity;
        for (size_t word = tried->first; word < tried->end; word++)
            STW_EACH_BIT (node, stw_set_word(tried, word) & stw_set_word(class->reach, word), 64 * word)
                if (node < sim->snapshot->node_count && stw_fits(sim, class, (stw_node_id)node))
                    return (stw_node_id)node;
    }
    return STW_NONE;
}

stw_node_id stw_tightest_fit(const stw_simulation *sim, const stw_class *class, stw_node_id first, stw_node_id end,
                             stw_volume_choices *scratch)
{
    const stw_pvc_record *claim = class->constraints->waiting_pvcs.items[0];
    bool is_whole_census = first == 0 && end == sim->snapshot->node_count;

    if (!is_whole_census || class->constraints->waiting_pvcs.count > 1 || !claim->shelf || claim->reserved.count ||
        !stw_is_choosing(sim, claim))
        return by_nodes(sim, class, first, end, scratch);

    stw_node_id node = by_volumes(sim, class, claim);

    return node != STW_NONE || !claim->provisionable->size
               ? node
               : stw_first_fit(sim, class, (stw_area){.first = first, .end = end});
}
