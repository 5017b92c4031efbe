/* What each pod is worth to the packer. */
#pragma once

#include "planners/binpack/packer.h"
#include "planners/binpack/pricing.h"
#include "planners/binpack/stock.h"

typedef struct {
    stw_tariff *tariffs; /* by offering */
    stw_good *goods;     /* by bucket */
} stw_prices;

/* A pod's value is its least cost on a new node. */
stw_prices stw_value_by_prices(stw_stock *stock, const stw_pack_order *order);

/* With no new nodes, a pod's value is its share of the free room, weighted toward what is scarce. */
void stw_value_by_scarcity(stw_stock *stock, const stw_pack_order *order);

/* A factor on the value of pods that have fewer places, so that the last pods left are those that go anywhere. */
float stw_premium_of(const stw_item *item);
