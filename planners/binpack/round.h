/* One round of packing, as the packer's files share it. */
#pragma once

#include "kernel/base/rank.h"
#include "planners/binpack/crowds.h"
#include "planners/binpack/market.h"

typedef struct {
    stw_load load;
    stw_node_id node;
    float waste; /* of a new node: its price over its pods' value */
} stw_stowed;

typedef struct {
    STW_LIST(stw_stowed) loads;
    stw_offering_ids new_offerings;
    size_t pods_left;
    double cost;
} stw_round_result;

typedef struct {
    const stw_pack_order *order;
    const stw_scene *scene;
    stw_arena *arena;
    stw_stock stock;
    stw_bin bin;
    stw_tariff *tariffs;
    stw_market market;
    stw_ranking old_nodes; /* in the order of filling */
    stw_crowds crowds;
    stw_limit_usage usage;
    stw_round_result now;
    stw_loads pattern;
    stw_parties parties; /* scratch */
} stw_packer;

/* Fills the open bin. It starts with the crowds that are urgent. */
void stw_fill_bin(stw_packer *it);

/* Ends the open bin, and adds its loads to the round's result: as this node at this price, or as a new one. */
void stw_keep_bin(stw_packer *it, stw_node_id node, float price);
void stw_keep_new_bin(stw_packer *it, stw_offering_id offering);

/* Fills the new nodes that come in any case; and then others, until no pod is left that one would take. */
void stw_fill_prepaid_nodes(stw_packer *it);
void stw_open_new_nodes(stw_packer *it);
