#include "planners/binpack/values.h"

#include <float.h>

#include "planners/tuning.h"

/* Values and prices are in units of the highest price. Both are divided by, so neither may be zero. */
#define LEAST_VALUE 1e-5F
#define LEAST_PRICE (100 * LEAST_VALUE)

static stw_tariff *list_tariffs(const stw_stock *stock, const stw_pack_order *order, double *dearest)
{
    const stw_scene *scene = order->course->scene;
    stw_tariff *tariffs = STW_NEW(stock->arena, stw_tariff, stw_offering_count(scene));

    *dearest = STW_LEAST_WEIGHT;
    STW_EACH (offering, scene->groups.offerings)
        *dearest = STW_MAX(*dearest, offering->weight);
    STW_EACH_OFFERING (offering, scene) {
        float price = (float)(stw_offering_at(scene, offering)->weight / *dearest);

        tariffs[offering.index].price = order->counts_nodes
                                            ? STW_FLAT_NODE_PRICE + price / STW_TIE_BREAKING_PRICE_DIVISOR
                                            : STW_MAX(price, LEAST_PRICE);
        for (int axis = 0; axis < STW_AXES; axis++)
            if (stw_column_of_axis(&stock->axes, axis) != STW_NONE)
                tariffs[offering.index].room.on[axis] = stw_in_units(
                    &stock->axes, axis, stw_fresh_room(scene, offering, stw_column_of_axis(&stock->axes, axis)));
    }
    return tariffs;
}

/* A bucket as one good, of its mean size, on the tariffs that take its smallest pod. */
static stw_good good_of(const stw_stock *stock, const stw_pack_order *order, const stw_tariff *tariffs,
                        const stw_bucket *bucket)
{
    const stw_course *course = order->course;
    stw_extent smallest = stock->items.items[bucket->first].size;
    stw_good good = {0};

    for (const stw_item *item = &stock->items.items[bucket->first]; item < &stock->items.items[bucket->end]; item++) {
        good.count += (float)item->lot->count;
        for (int axis = 0; axis < STW_AXES; axis++) {
            good.size.on[axis] += (float)item->lot->count * item->size.on[axis];
            smallest.on[axis] = STW_MIN(smallest.on[axis], item->size.on[axis]);
        }
    }
    for (int axis = 0; axis < STW_AXES; axis++)
        good.size.on[axis] /= good.count;
    STW_EACH_OFFERING (offering, course->scene)
        if (stw_is_within(&smallest, &tariffs[offering.index].room) && stw_can_open(order, &course->usage, offering) &&
            stw_shelf_allows(&stock->shelves.items[bucket->shelf], stw_model_of_offering(course->scene, offering)))
            STW_PUSH(stock->arena, good.tariffs, offering.index);
    return good;
}

static void value_item(stw_item *item, const stw_good *good, const stw_tariff *tariffs, const stw_extent *even_rates,
                       double dearest)
{
    float least = FLT_MAX, least_even = FLT_MAX;

    STW_EACH (index, good->tariffs) {
        float cost = stw_dot(&tariffs[*index].rates, &item->size);

        if (!stw_is_within(&item->size, &tariffs[*index].room))
            continue;
        least_even = STW_MIN(least_even, stw_dot(&even_rates[*index], &item->size));
        if (cost < least) {
            least = cost;
            item->nodes = cost / tariffs[*index].price;
        }
    }

    float value = least == FLT_MAX
                      ? (float)(STW_OLD_NODES_ONLY_PREMIUM * stw_bulk_of(item->lot->class->holds) / dearest)
                      : (1 - STW_EVEN_SPLIT_SHARE) * least + STW_EVEN_SPLIT_SHARE * least_even;

    item->least_cost = least == FLT_MAX ? 0 : least;
    item->value = STW_MIN(STW_MAX(value, LEAST_VALUE), 1 / LEAST_VALUE);
}

stw_prices stw_value_by_prices(stw_stock *stock, const stw_pack_order *order)
{
    size_t offering_count = stw_offering_count(order->course->scene);
    double dearest;
    stw_tariff *tariffs = list_tariffs(stock, order, &dearest);
    stw_good *goods = STW_NEW(stock->arena, stw_good, stock->buckets.count);
    stw_extent *even_rates = STW_NEW(stock->arena, stw_extent, offering_count);

    for (size_t index = 0; index < stock->buckets.count; index++)
        goods[index] = good_of(stock, order, tariffs, &stock->buckets.items[index]);
    stw_split_prices(stock->arena, tariffs, offering_count, goods, stock->buckets.count, STW_PRICING_ROUNDS);
    for (size_t index = 0; index < offering_count; index++)
        even_rates[index] = stw_even_rates(&tariffs[index]);
    STW_EACH (item, stock->items) {
        if (item > stock->items.items && item[-1].bucket == item->bucket &&
            item[-1].lot->class->holds == item->lot->class->holds) {
            item->value = item[-1].value;
            item->least_cost = item[-1].least_cost;
            item->nodes = item[-1].nodes;
        } else {
            value_item(item, &goods[item->bucket], tariffs, even_rates, dearest);
        }
    }
    return (stw_prices){tariffs, goods};
}

void stw_value_by_scarcity(stw_stock *stock, const stw_pack_order *order)
{
    const stw_simulation *sim = order->course->sim;
    stw_extent rates = {0};
    double sum = 0;

    for (int axis = 0; axis < STW_AXES; axis++) {
        uint32_t column = stw_column_of_axis(&stock->axes, axis);
        double wanted = 0, room = 0;

        STW_EACH (item, stock->items)
            wanted += (double)item->needs[axis] * item->lot->count;
        STW_EACH (node, order->nodes)
            room += column == STW_NONE ? 0 : (double)STW_MAX(sim->free[column][*node], 0);

        double tightness = wanted > 0 ? wanted / STW_MAX(room, wanted) : 0;

        sum += rates.on[axis] =
            (float)(tightness * tightness * stock->axes.unit[axis] / STW_MAX(room, stock->axes.unit[axis]));
    }
    STW_EACH (item, stock->items) {
        float value = sum > 0 ? (float)(stw_dot(&rates, &item->size) / sum) : 0;

        item->value = STW_MIN(STW_MAX(value, LEAST_VALUE), 1 / LEAST_VALUE);
    }
}

float stw_premium_of(const stw_item *item)
{
    return (item->is_confined ? STW_CONFINED_PREMIUM : 1) *
           (item->ration.counter != STW_NONE ? STW_SOLITARY_PREMIUM : 1);
}
