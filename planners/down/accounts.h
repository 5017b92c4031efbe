/* Room by sums alone. For each region, which is a set of nodes that pods are confined to, the hosts that stay in it
 * must have as much free room as its moving pods want. An account is one such sum, in one measure (freight.h). */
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
    double *spare;     /* by account: the hosts' room */
    uint32_t *holders; /* and how many have any of it */

    const stw_mover *mover;
    const stw_simulation *sim;
    size_t measures;
    double margin;
    STW_LIST(const stw_node_set *) regions;
    stw_map regions_around; /* of a reach: a bit for each region that holds it, and one more so that it is not zero */
    const stw_topology
        *zones[STW_MOST_REGIONS]; /* if not null, the region has accounts for each, since pods keep to it */
    double *amounts, *sums;       /* scratch: by measure, and by region as well */
    uint64_t summed;              /* a bit for each region whose sums are not empty */
} stw_accounts;

/* For the pods of these candidates, and the mover's hosts. The share `margin` of each host counts as wasted. */
stw_accounts stw_open_accounts(const stw_mover *mover, const stw_candidates *candidates, double margin);

/* Each appends postings: for a host's free room; for that which a candidate's pods want; and for both, which is what
 * its removal takes from the accounts. */
void stw_post_room(stw_accounts *book, stw_node_id host, stw_postings *postings);
void stw_post_freight(stw_accounts *book, const stw_candidate *candidate, stw_postings *postings);
void stw_post_removal(stw_accounts *book, const stw_candidate *candidate, stw_postings *postings);

/* Appends what a new node of the offering adds to them. */
void stw_post_purchase(stw_accounts *book, stw_offering_id offering, stw_postings *postings);

/* As many of the candidates, in order, as the other hosts have room for in sum. That is taken out of what is spare. */
stw_node_ids stw_choose_removals(stw_accounts *book, const stw_candidates *ranked);
