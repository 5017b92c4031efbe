#include "planners/improve/values.h"

#include <float.h>
#include <math.h>

#include "planners/binpack/pricing.h"

typedef STW_LIST(stw_good) goods;

static bool brings_a_barred_zone(const stw_layout *layout, stw_model_id model)
{
    const stw_snapshot *snapshot = layout->scene->snapshot;

    STW_EACH (id, snapshot->node_counters_of[model]) {
        const stw_counter *counter = &snapshot->counters.items[*id];

        if (layout->cargo.uses[*id].bars_new_zones && counter->topology->domains[model] != STW_NONE &&
            (!counter->scope || stw_set_has(counter->scope, model)) &&
            !stw_count_in_domain(&layout->view.counts, snapshot, *id, counter->topology->domains[model]))
            return true;
    }
    return false;
}

static void write_menus(stw_layout *layout, const stw_course *start)
{
    stw_offering_ids for_sale = {0};
    stw_map firsts = {0}; /* by reach and zone: the first peers that have them */

    STW_EACH_OFFERING (offering, layout->scene)
        if (!stw_why_not_open(&start->usage, offering) &&
            !brings_a_barred_zone(layout, stw_model_of_offering(layout->scene, offering)))
            STW_PUSH(layout->arena, for_sale, offering);
    STW_EACH (peers, layout->cargo.peers) {
        stw_map_value *first = STW_MAP_AT(layout->arena, &firsts, peers->reach, peers->zone);

        if (first->constant) {
            peers->menu = ((const stw_peers *)first->constant)->menu;
            continue;
        }
        first->constant = peers;
        STW_EACH (offering, for_sale)
            if (stw_may_run_on(peers, stw_model_of_offering(layout->scene, *offering)))
                STW_PUSH(layout->arena, peers->menu, *offering);
    }
}

static stw_numbers offerings_that_hold(const stw_layout *layout, const stw_peers *peers)
{
    stw_numbers indexes = {0};

    STW_EACH (offering, peers->menu)
        if (stw_is_within(&peers->size, &layout->fresh_room[offering->index]))
            STW_PUSH(layout->arena, indexes, offering->index);
    return indexes;
}

/* Only the pods of the new nodes say what a resource costs at the margin. */
static goods list_goods(const stw_layout *layout)
{
    goods all = {STW_NEW(layout->arena, stw_good, layout->cargo.peers.count), 0, layout->cargo.peers.count};
    stw_map numbers = {0}; /* by menu and size: a good's number, plus 1 */
    uint32_t *counts = STW_NEW(layout->arena, uint32_t, layout->cargo.peers.count);

    for (stw_node_id node = layout->first_new; node < layout->view.node_count; node++)
        STW_EACH (share, layout->hosts[node].shares)
            counts[share->peers - layout->cargo.peers.items] += share->count;
    STW_EACH (peers, layout->cargo.peers) {
        float count = (float)counts[peers - layout->cargo.peers.items];

        if (count == 0)
            continue;

        size_t *number = &STW_MAP_AT(layout->arena, &numbers, peers->menu.items, stw_cell_of(&peers->size, 0))->number;

        if (!*number) {
            all.items[all.count].tariffs = offerings_that_hold(layout, peers);
            *number = ++all.count;
        }

        stw_good *good = &all.items[*number - 1];

        good->size = stw_plus(good->size, count, &peers->size);
        good->count += count;
    }
    STW_EACH (good, all)
        good->size = stw_plus((stw_extent){0}, 1 / good->count, &good->size);
    return all;
}

static float least_cost(const stw_peers *peers, const stw_tariff *tariffs)
{
    float least = FLT_MAX;

    STW_EACH (offering, peers->menu) {
        const stw_tariff *tariff = &tariffs[offering->index];
        float cost = stw_dot(&tariff->rates, &peers->size);

        if (cost < least && stw_is_within(&peers->size, &tariff->room))
            least = cost;
    }
    return FLT_MIN + (least < FLT_MAX ? least : (float)(STW_OLD_NODES_ONLY_PREMIUM * stw_bulk_of(peers->class->asks)));
}

void stw_appraise(stw_layout *layout, const stw_course *start)
{
    size_t offering_count = stw_offering_count(layout->scene);
    stw_tariff *tariffs = STW_NEW(layout->arena, stw_tariff, offering_count);
    stw_map valued = {0}; /* by menu and requests: some peers that have them */
    float highest = 0;

    write_menus(layout, start);
    STW_EACH_OFFERING (offering, layout->scene)
        tariffs[offering.index] =
            (stw_tariff){(float)STW_MAX(stw_offering_at(layout->scene, offering)->weight, STW_LEAST_WEIGHT),
                         .room = layout->fresh_room[offering.index]};

    goods all = list_goods(layout);

    stw_split_prices(layout->arena, tariffs, offering_count, all.items, all.count, STW_IMPROVING_PRICING_ROUNDS);
    STW_EACH (peers, layout->cargo.peers) {
        stw_map_value *alike = STW_MAP_AT(layout->arena, &valued, peers->menu.items, peers->class->asks);

        peers->value = alike->constant ? ((const stw_peers *)alike->constant)->value : least_cost(peers, tariffs);
        alike->constant = peers;
        highest = STW_MAX(highest, peers->value);
    }
    STW_EACH (peers, layout->cargo.peers)
        peers->worth = peers->value * (1 + STW_SIZE_PREMIUM * sqrtf(sqrtf(peers->value / highest))) *
                       (peers->has_rules ? STW_RULES_PREMIUM : 1);
}
