/* Splits each offering's price over its resources, so that a pod has a cost on each. However the prices are split, no
 * node's pods cost more than the node: so the sum of the pods' least costs is a floor, and this seeks the highest. */
#pragma once

#include "planners/binpack/axes.h"

/* An offering's price and room, in the packer's units. */
typedef struct {
    float price;
    stw_extent room;
    stw_extent rates; /* the result: the price of a unit */
} stw_tariff;

/* Pods of about one size, and the tariffs whose nodes take them. */
typedef struct {
    stw_extent size;
    float count;
    stw_numbers tariffs;
} stw_good;

void stw_split_prices(stw_arena *arena, stw_tariff *tariffs, size_t tariff_count, const stw_good *goods,
                      size_t good_count, int rounds);

/* Rates that charge the same for all of each resource that the node has, pod slots aside. */
stw_extent stw_even_rates(const stw_tariff *tariff);
