/* A large evacuation is cut into tranches: stretches of its nodes, in the order in which they go. Each gets hosts of
 * its own, with its share of every sort of room. So each can be packed by itself, while earlier ones are being drained.
 *
 * Room that few nodes have cannot be shared out well. The first tranche gets all of it, and packs the pods of every
 * node that wants some. The cuts depend on the cluster alone, and never on the number of threads. */
#pragma once

#include "planners/down/accounts.h"

typedef struct {
    stw_node_ids packed; /* the nodes whose pods are packed into its hosts */
    stw_node_ids hosts;
    stw_node_ids drained; /* in order; each is packed by this tranche or by the first */
    size_t moves;         /* from those */
} stw_tranche;

typedef STW_LIST(stw_tranche) stw_tranches;

/* Cuts the nodes that stw_choose_removals has given for this book and these candidates, and deals out the other hosts.
 * Returns no tranche if the pods are few, or if the room cannot be shared out. */
stw_tranches stw_cut_into_tranches(stw_accounts *book, const stw_candidates *ranked, const stw_node_ids *removals);
