#include "planners/binpack/market.h"

#include "kernel/base/rank.h"

stw_market stw_market_of(stw_stock *stock, const stw_pack_order *order)
{
    size_t count = stw_offering_count(order->course->scene);
    stw_market market = {order,
                         stw_value_by_prices(stock, order),
                         stock->buckets.count,
                         stw_new_ids(stock->arena, stock->buckets.count),
                         STW_NEW(stock->arena, uint32_t, count),
                         STW_NEW(stock->arena, int64_t, count)};
    stw_ranking ranking = {0};

    for (uint32_t index = 0; index < count; index++)
        STW_PUSH(stock->arena, ranking, (stw_ranked){stw_rising(market.prices.tariffs[index].price), index});
    stw_rank(stock->arena, &ranking);
    for (size_t place = 0; place < count; place++) {
        market.by_price[place] = ranking.items[place].id;
        market.rising[place] = (int64_t)ranking.items[place].key;
    }
    return market;
}

void stw_reopen_market(stw_market *market)
{
    for (size_t bucket = 0; bucket < market->bucket_count; bucket++)
        if (market->first_open[bucket] != STW_NONE)
            market->first_open[bucket] = 0;
}

static void sort_by_cost(stw_arena *arena, const stw_tariff *tariffs, stw_good *good)
{
    stw_ranking ranking = {0};

    STW_EACH (index, good->tariffs)
        STW_PUSH(arena, ranking, (stw_ranked){stw_rising(stw_dot(&tariffs[*index].rates, &good->size)), *index});
    stw_rank(arena, &ranking);
    for (size_t place = 0; place < ranking.count; place++)
        good->tariffs.items[place] = ranking.items[place].id;
}

static stw_numbers slice(uint32_t *numbers, size_t first, size_t end)
{
    return first < end ? (stw_numbers){&numbers[first], end - first, end - first} : (stw_numbers){0};
}

stw_numbers stw_offers_for(stw_market *market, const stw_limit_usage *usage, uint32_t bucket)
{
    stw_good *good = &market->prices.goods[bucket];
    uint32_t *first = &market->first_open[bucket];

    if (*first == STW_NONE) {
        sort_by_cost(market->order->course->arena, market->prices.tariffs, good);
        *first = 0;
    }
    while (*first < good->tariffs.count &&
           !stw_can_open(market->order, usage, (stw_offering_id){good->tariffs.items[*first]}))
        ++*first;
    return slice(good->tariffs.items, *first, good->tariffs.count);
}

stw_numbers stw_offers_between(const stw_market *market, float least, float below)
{
    size_t count = stw_offering_count(market->order->course->scene);

    return slice(market->by_price, stw_count_below(market->rising, count, stw_rising(least)),
                 stw_count_below(market->rising, count, stw_rising(below)));
}
