/* Room by sums alone. For each region, which is a set of nodes that pods are confined to, the hosts that stay in it
 * must have as much free room as its moving pods want. An account is one such sum.
 *
 * It sums either one resource, or the memory that comes paired with cpu at some ratio. A node's pods never have more of
 * that than its room has, so these accounts show the cpu that is stranded for want of memory, and the reverse. */
#pragma once

#include "planners/down/candidates.h"

#define STW_MOST_REGIONS 64 /* a bit each in one word */

typedef struct {
    uint32_t account;
    double amount; /* positive */
} stw_posting;

typedef STW_LIST(stw_posting) stw_postings;

typedef struct {
    size_t account_count;
    double *spare; /* by account: the hosts' room */

    const stw_mover *mover;
    const stw_simulation *sim;
    size_t measures; /* the resources, and then the pairings */
    double margin;
    STW_LIST(const stw_node_set *) regions;
    stw_map regions_around; /* of a reach: a bit for each region that holds it, and one more so that it is not zero */
    const stw_topology
        *zones[STW_MOST_REGIONS]; /* if not null, the region has accounts for each, since pods keep to it */
    double *amounts, *sums;       /* scratch: by measure, and by region as well */
} stw_accounts;

/* For the pods of these candidates, and the mover's hosts. The share `margin` of each host counts as wasted. */
stw_accounts stw_open_accounts(const stw_mover *mover, const stw_candidates *candidates, double margin);

/* Appends what removing the node takes from the accounts: its own room, and that which its pods want. */
void stw_post_removal(stw_accounts *book, stw_node_id node, stw_postings *postings);

/* Appends what a new node of the offering adds to them. */
void stw_post_purchase(stw_accounts *book, stw_offering_id offering, stw_postings *postings);
