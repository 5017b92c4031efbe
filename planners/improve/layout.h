/* Which nodes there are, and how many of which pods each holds, as the improving search changes it. A pod that is on no
 * node is loose. Room, cost, limits and counters are kept up to date, and every change can be undone. */
#pragma once

#include "planners/improve/loose.h"

/* So many peers on one node. */
typedef struct {
    stw_peers *peers;
    uint32_t count;
} stw_share;

/* A node: one of `best`, under the same id, or one that the search has added. */
typedef struct {
    stw_extent room;
    STW_LIST(stw_share) shares;
    int64_t *further_room;    /* by resource; null if the axes are all that there is */
    stw_offering_id offering; /* of a new one. STW_NO_OFFERING for an old one, or one that is given up */
} stw_host;

typedef struct stw_edit stw_edit;

typedef struct {
    stw_arena *arena;
    const stw_scene *scene;
    const stw_simulation *best; /* has the pinned pods where they still are */
    stw_cargo cargo;
    stw_extent *fresh_room; /* by offering */

    stw_host *hosts;
    stw_node_id first_new;
    stw_loose loose;
    stw_simulation view; /* for asking about domains and counts: it has only those, and the nodes' models */
    stw_limit_usage usage;
    double cost; /* the weight of the nodes, less that of the nodes of `best` */

    STW_LIST(stw_edit) edits;
    stw_parties parties; /* scratch */
    size_t steps;        /* the work so far, each step being about one comparison of sizes */
} stw_layout;

stw_layout stw_lay_out(stw_arena *arena, const stw_course *start, const stw_course *best, bool is_wary);

/* Takes back every change since there were so many edits. */
void stw_undo_edits(stw_layout *layout, size_t count);

/* Makes some of a node's pods loose. */
void stw_lift(stw_layout *layout, stw_node_id node, stw_peers *peers, uint32_t count);

/* Puts up to so many loose pods on the node, whose model they may run on, as far as its room and their rules allow.
 * Returns how many. */
uint32_t stw_put(stw_layout *layout, stw_node_id node, stw_peers *peers, uint32_t most);

/* Whether the counters would let the node take one of the loose pods. */
bool stw_rules_allow(const stw_layout *layout, stw_node_id node, const stw_peers *peers);

/* Adds a node that has no offering yet. */
stw_node_id stw_add_host(stw_layout *layout);

/* Stops paying for a new node. It must then be bought again, or be emptied and given up. */
void stw_stop_paying(stw_layout *layout, stw_node_id node);
void stw_give_up(stw_layout *layout, stw_node_id node);

/* Pays for a node that is not paid for, as an offering that the limits allow and that keeps its pods. */
void stw_buy(stw_layout *layout, stw_node_id node, stw_offering_id offering);

/* Whether the pods that the node has could stay, were it of this offering. */
bool stw_keeps_its_pods(const stw_layout *layout, stw_node_id node, stw_offering_id offering);

/* Whether each NodePool would launch its nodes that have changed since there were so many edits. */
bool stw_would_all_be_launched(stw_layout *layout, size_t count);

static inline double stw_price_of_next(const stw_layout *layout, stw_offering_id offering)
{
    return stw_is_next_prepaid(&layout->usage, offering) ? 0 : stw_offering_at(layout->scene, offering)->weight;
}

static inline bool stw_is_given_up(const stw_layout *layout, stw_node_id node)
{
    return node >= layout->first_new && !stw_is_offering(layout->hosts[node].offering);
}

static inline float stw_value_on(const stw_host *host)
{
    float value = 0;

    STW_EACH (share, host->shares)
        value += (float)share->count * share->peers->value;
    return value;
}

static inline float stw_worth_on(const stw_host *host)
{
    float worth = 0;

    STW_EACH (share, host->shares)
        worth += (float)share->count * share->peers->worth;
    return worth;
}
