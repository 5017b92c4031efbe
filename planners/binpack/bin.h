/* Filling one node from the stock. A bin knows the node's room, its conflicts and its spreads over hosts, and no other
 * filter. */
#pragma once

#include "planners/binpack/stock.h"

typedef struct {
    stw_item *item;
    uint32_t count;
} stw_load;

typedef STW_LIST(stw_load) stw_loads;

typedef struct {
    stw_stock *stock;
    const stw_scene *scene;
    const stw_simulation *sim;
    stw_node_id node; /* STW_NONE for a new one */
    stw_model_id model;
    int64_t room[STW_AXES];
    int64_t *other_room; /* by resource */
    uint32_t *counts;    /* by counter: of its loads and, if it is new, its starting pods */
    const stw_numbers *blocks;
    stw_loads loads;
    double value;
} stw_bin;

stw_bin stw_bin_create(stw_stock *stock, const stw_scene *scene, const stw_simulation *sim);

/* Starts on a node of the simulation, or on a new one of an offering. */
void stw_bin_open_node(stw_bin *bin, stw_node_id node);
void stw_bin_open_new(stw_bin *bin, stw_offering_id offering);

/* Takes these pods of the item, if they may join the bin. */
bool stw_bin_try(stw_bin *bin, stw_item *item, uint32_t count);

/* Takes pods until none fits. */
void stw_bin_fill(stw_bin *bin);

/* Ends the bin. Its pods stay out of the stock, or go back. Its loads can be read until it is opened again. */
void stw_bin_keep(stw_bin *bin);
void stw_bin_discard(stw_bin *bin);
