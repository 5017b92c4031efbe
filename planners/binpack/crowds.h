/* A crowd is the pods of one counter that a node takes only so many of: by anti-affinity, a host port, or a spread over
 * hosts. It needs a number of nodes, however small its pods are. */
#pragma once

#include "planners/binpack/bin.h"

typedef STW_LIST(stw_item *) stw_item_list;

typedef struct {
    stw_item_list items; /* by shelf */
    uint32_t shelf;      /* STW_NONE if they are on several */
    double nodes;        /* that all its pods need */
} stw_crowd;

typedef struct {
    stw_stock *stock;
    bool may_open;
    STW_LIST(stw_crowd) list; /* the greatest first */
    size_t item_count;        /* of them all */
    bool *shares_nodes;       /* by pair of shelves: whether some new node could take pods of both */
    double *bins_left;        /* by shelf: the old nodes that it may use and that are not yet filled */
    double *horizons;         /* by shelf: the nodes still expected for it */

    /* These change slowly, so they are renewed only after so many more nodes. */
    size_t lasts;
    stw_item_list urgent;      /* of the crowds that are many for the nodes left */
    const stw_crowd *pressing; /* the greatest, if it needs more nodes than all the pods would fill; else null */
    double fair_value;         /* what each of those nodes would then hold */
} stw_crowds;

stw_crowds stw_find_crowds(stw_stock *stock, const stw_scene *scene, bool may_open);

/* Counts an old node as one that is yet to be filled or, for a `change` of -1, as filled. */
void stw_count_bin(stw_crowds *crowds, stw_model_id model, int change);

/* Gives an open bin the urgent pods that suit it. */
void stw_seat_crowds(stw_crowds *crowds, stw_bin *bin);

/* The most value that it pays to put on a new node of this model. More would leave other nodes, which a crowd needs in
 * any case, empty. */
double stw_useful_value(stw_crowds *crowds, stw_model_id model);
