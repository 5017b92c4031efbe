#include "planners/improve/improve.h"

#include "planners/improve/idle.h"
#include "planners/improve/land.h"
#include "planners/improve/search.h"
#include "planners/improve/values.h"

static bool are_alike_for(const stw_scene *scene, stw_offering_id one, stw_offering_id other, const stw_demand *asks)
{
    STW_EACH (need, asks->needs)
        if (stw_fresh_room(scene, one, need->resource) != stw_fresh_room(scene, other, need->resource))
            return false;
    return stw_offering_at(scene, one)->weight == stw_offering_at(scene, other)->weight;
}

/* With one sort of pod and one sort of node, no packing beats filling the nodes one by one. */
static bool leaves_no_choice(const stw_course *start, const stw_course *best)
{
    const stw_scene *scene = best->scene;
    const stw_class *first = stw_class_of(scene->snapshot, best->placements.items[start->placements.count].pod);
    stw_offering_id bought = stw_offering_in(best, (stw_node_id)start->sim->node_count);

    STW_EACH_OFFERING (offering, scene)
        if (stw_could_take(scene, offering, first) && !are_alike_for(scene, offering, bought, first->asks))
            return false;
    for (size_t index = start->placements.count; index < best->placements.count; index++) {
        const stw_class *class = stw_class_of(scene->snapshot, best->placements.items[index].pod);

        if (class->asks != first->asks || class->reach != first->reach || class->filters)
            return false;
    }
    return true;
}

/* The cheapest course that one search finds, which may be `best`; or null if the filters refuse it. */
static stw_course *seek(const stw_course *start, stw_course *best, double weight, bool is_wary)
{
    stw_layout layout = stw_lay_out(best->arena, start, best, is_wary);

    stw_appraise(&layout, start);
    stw_seek_cheaper(&layout, weight);
    return layout.edits.count ? stw_land_layout(&layout, start, best) : best;
}

static stw_course *buy_less(const stw_course *start, stw_course *best)
{
    double weight = stw_net_weight(&best->usage), bought = weight - stw_net_weight(&start->usage);

    if (bought < STW_LEAST_WEIGHT || leaves_no_choice(start, best))
        return best;

    stw_course *improved = seek(start, best, bought, false);

    improved = improved ? improved : seek(start, best, bought, true);
    return improved && stw_net_weight(&improved->usage) < weight - STW_LEAST_WEIGHT ? improved : best;
}

static stw_course *spare_idle_nodes(const stw_course *start, stw_course *best)
{
    stw_node_ids idle = stw_find_idle_hosts(start, best);

    if (!idle.count)
        return best;

    stw_layout layout = stw_lay_out(best->arena, start, best, false);

    stw_appraise(&layout, start);
    stw_spare_idle_hosts(&layout, start, &idle);

    stw_course *spared = layout.edits.count ? stw_land_layout(&layout, start, best) : NULL;

    return spared ? spared : best;
}

stw_course *stw_improve(const stw_course *start, stw_course *best)
{
    return best->scene->has_scores ? best : spare_idle_nodes(start, buy_less(start, best));
}
