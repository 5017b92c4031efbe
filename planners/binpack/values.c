#include "planners/binpack/values.h"

#include <float.h>

#define PRICING_ROUNDS 30

/* Of a pod's value, this much is its cost under an even split, so that no resource is free to waste. */
#define EVEN_SHARE 0.1F

/* Values are in units of the highest price. */
#define LEAST_VALUE 1e-5F

static stw_offer *list_offers(const stw_stock *stock, const stw_pack_order *order, double *dearest)
{
    const stw_scene *scene = order->course->scene;
    stw_offer *offers = STW_NEW(stock->arena, stw_offer, scene->groups.list.count);

    *dearest = STW_LEAST_WEIGHT;
    STW_EACH (group, scene->groups.list)
        *dearest = STW_MAX(*dearest, group->weight);
    for (stw_group_id group = 0; group < scene->groups.list.count; group++) {
        float price = (float)(scene->groups.list.items[group].weight / *dearest);

        offers[group].price = order->counts_nodes ? 0.9F + price / 10 : STW_MAX(price, 100 * LEAST_VALUE);
        for (int axis = 0; axis < STW_AXES; axis++)
            if (stw_column_of_axis(&stock->axes, axis) != STW_NONE)
                offers[group].room.on[axis] = stw_in_units(
                    &stock->axes, axis, stw_fresh_room(scene, group, stw_column_of_axis(&stock->axes, axis)));
    }
    return offers;
}

/* A bucket as one good, of its mean size, on the offers that take its smallest pod. */
static stw_good good_of(const stw_stock *stock, const stw_pack_order *order, const stw_offer *offers,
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
    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++)
        if (stw_is_within(&smallest, &offers[group].room) && stw_can_open(order, &course->usage, group) &&
            stw_shelf_allows(&stock->shelves.items[bucket->shelf],
                             stw_model_of_template(course->scene->snapshot, group)))
            STW_PUSH(stock->arena, good.offers, group);
    return good;
}

static void value_item(stw_item *item, const stw_good *good, const stw_offer *offers, const stw_extent *even_rates,
                       double dearest)
{
    float least = FLT_MAX, least_even = FLT_MAX;

    STW_EACH (group, good->offers) {
        float cost = stw_dot(&offers[*group].rates, &item->size);

        if (!stw_is_within(&item->size, &offers[*group].room))
            continue;
        least_even = STW_MIN(least_even, stw_dot(&even_rates[*group], &item->size));
        if (cost < least) {
            least = cost;
            item->nodes = cost / offers[*group].price;
        }
    }

    /* A pod that no new node takes must have the first pick of the old ones. */
    float value = least == FLT_MAX ? (float)(4 * stw_bulk_of(item->lot->class->holds) / dearest)
                                   : (1 - EVEN_SHARE) * least + EVEN_SHARE * least_even;

    item->value = STW_MIN(STW_MAX(value, LEAST_VALUE), 1 / LEAST_VALUE);
}

stw_offer *stw_value_by_prices(stw_stock *stock, const stw_pack_order *order)
{
    size_t group_count = order->course->scene->groups.list.count;
    double dearest;
    stw_offer *offers = list_offers(stock, order, &dearest);
    stw_good *goods = STW_NEW(stock->arena, stw_good, stock->buckets.count);
    stw_extent *even_rates = STW_NEW(stock->arena, stw_extent, group_count);

    for (size_t index = 0; index < stock->buckets.count; index++)
        goods[index] = good_of(stock, order, offers, &stock->buckets.items[index]);
    stw_split_prices(stock->arena, offers, group_count, goods, stock->buckets.count, PRICING_ROUNDS);
    for (size_t group = 0; group < group_count; group++)
        even_rates[group] = stw_even_rates(&offers[group]);
    STW_EACH (item, stock->items)
        value_item(item, &goods[item->bucket], offers, even_rates, dearest);
    return offers;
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
    return (item->is_confined ? 1.05F : 1) * (item->is_solitary ? 1.1F : 1);
}
