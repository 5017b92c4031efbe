/* The offerings, priced and sorted, so that choosing one for a new node does not look at them all. */
#pragma once

#include "planners/binpack/values.h"

typedef struct {
    const stw_pack_order *order;
    stw_prices prices;
    size_t bucket_count;
    uint32_t *first_open; /* by bucket: its good's tariffs before this one have met a limit; STW_NONE until sorted */
    uint32_t *by_price;   /* all offerings, the cheapest first */
    int64_t *rising;      /* their prices, as keys */
} stw_market;

/* Values the stock's items. */
stw_market stw_market_of(stw_stock *stock, const stw_pack_order *order);

/* For a new round, in which no limit has been met yet. */
void stw_reopen_market(stw_market *market);

/* The offerings that may take pods of the bucket, the cheapest for those first. */
stw_numbers stw_offers_for(stw_market *market, const stw_limit_usage *usage, uint32_t bucket);

/* The offerings whose price is at least the first and less than the second, the cheapest first. */
stw_numbers stw_offers_between(const stw_market *market, float least, float below);
