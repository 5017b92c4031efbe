#include "planners/improve/land.h"

#include "kernel/base/rank.h"
#include "planners/course/proposal.h"

static bool take_share(stw_host *host, const stw_peers *peers)
{
    STW_EACH (share, host->shares)
        if (share->peers == peers && share->count)
            return share->count--;
    return false;
}

/* Where the layout, which this empties, has each pod that `best` has placed. A pod stays where it was, if it can. */
static stw_landings assign(stw_layout *layout, const stw_course *start, const stw_course *best)
{
    const stw_cargo *cargo = &layout->cargo;
    size_t count = best->placements.count - start->placements.count;
    stw_landing *landings = STW_COPY(layout->arena, &best->placements.items[start->placements.count], count);
    uint32_t *first_mover = stw_new_ids(layout->arena, cargo->peers.count);
    uint32_t *next_mover = STW_NEW(layout->arena, uint32_t, count);

    for (uint32_t index = 0; index < count; index++) {
        uint32_t peers = cargo->of_placement[index];

        if (!take_share(&layout->hosts[landings[index].node], &cargo->peers.items[peers])) {
            next_mover[index] = first_mover[peers];
            first_mover[peers] = index;
        }
    }
    for (stw_node_id node = 0; node < layout->view.node_count; node++) {
        STW_EACH (share, layout->hosts[node].shares) {
            uint32_t *mover = &first_mover[share->peers - cargo->peers.items];

            for (; share->count; share->count--, *mover = next_mover[*mover])
                landings[*mover].node = node;
        }
    }
    return (stw_landings){landings, count, count};
}

static void drop_placed(const stw_course *course, stw_landings *landings)
{
    size_t kept = 0;

    STW_EACH (landing, *landings)
        if (course->sim->nodes[landing->pod] == STW_NONE)
            landings->items[kept++] = *landing;
    landings->count = kept;
}

/* Places the pods of crowded spreads, which are ranked by node. An empty host would hold them up, so each new node
 * comes only when those before it can take no more. Fails if some are refused, or wait too long. */
static bool place_node_by_node(stw_course *course, stw_proposal *proposal, const stw_ranking *early,
                               const stw_landings *landings)
{
    stw_landings waiting = {0};
    stw_pod_ids refused = {0};
    size_t turns = 0;

    STW_EACH (each, *early) {
        STW_PUSH(course->arena, waiting, landings->items[each->id]);
        if (each + 1 < early->items + early->count && each[1].key == each->key)
            continue;
        if ((turns += waiting.count) > STW_MOST_TURNS_A_POD * early->count)
            return false;
        proposal->landings.count = refused.count = 0;
        STW_EACH (landing, waiting)
            STW_PUSH(course->arena, proposal->landings, *landing);
        stw_place_proposed(course, proposal, &refused);
        drop_placed(course, &waiting);
    }
    return !waiting.count;
}

stw_course *stw_land_layout(stw_layout *layout, const stw_course *start, const stw_course *best)
{
    stw_landings landings = assign(layout, start, best), others = {0};
    stw_course *course = stw_course_copy(best->arena, start);
    stw_proposal proposal = {.first_new = layout->first_new};
    stw_ranking early = {0};
    stw_pod_ids refused = {0};

    for (stw_node_id node = layout->first_new; node < layout->view.node_count; node++)
        STW_PUSH(layout->arena, proposal.new_offerings, layout->hosts[node].offering);
    STW_RESERVE(layout->arena, others, landings.count);
    for (uint32_t index = 0; index < landings.count; index++) {
        stw_node_id node = landings.items[index].node;

        if (layout->cargo.peers.items[layout->cargo.of_placement[index]].lands_early)
            STW_PUSH(layout->arena, early, (stw_ranked){node < layout->first_new ? 0 : 1 + (uint64_t)node, index});
        else
            STW_PUSH(layout->arena, others, landings.items[index]);
    }
    stw_rank(layout->arena, &early);
    if (!place_node_by_node(course, &proposal, &early, &landings))
        return NULL;
    proposal.landings = others;
    stw_place_proposed(course, &proposal, &refused);
    return refused.count ? NULL : course;
}
