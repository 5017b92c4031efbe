/* A plan, gathered by node and by group for people to look at. */
#include <math.h>

#include "planners/answers/questions.h"
#include "planners/explain/pod_views.h"
#include "planners/explain/rankings.h"
#include "planners/explain/stays.h"
#include "planners/scene/eligibility.h"
#include "planners/scene/limits.h"
#include "planners/tuning.h"

typedef struct {
    stw_arena *arena;
    stw_playback playback;
    stw_overview *overview;
    bool with_map;
    stw_map views; /* by node name */
} viewer;

static stw_group_view *group_view(const viewer *view, stw_str name)
{
    return name ? &view->overview->groups.items[stw_group_named(view->playback.scene, name)] : NULL;
}

static stw_node_view *node_view(const viewer *view, stw_str name)
{
    return STW_MAP_GET(&view->views, name, 0).pointer;
}

/* An offering with no node costs nothing, unless it is its group's only one and its price is unknown. */
static void price_groups(const viewer *view)
{
    const stw_scene *scene = view->playback.scene;
    const stw_plan *plan = view->overview->plan;

    view->overview->has_prices = stw_has_prices(scene);
    STW_EACH (group, view->overview->groups)
        group->cost_before = view->overview->has_prices ? 0 : NAN;
    STW_EACH (offering, scene->groups.offerings)
        if (offering->size || !offering->variety)
            group_view(view, scene->groups.list.items[offering->group].name)->cost_before +=
                offering->price * (double)offering->size;
    STW_EACH (group, view->overview->groups)
        group->cost_after = group->cost_before;
    STW_EACH (node, plan->new_nodes)
        group_view(view, node->group)->cost_after += node->upcoming ? 0 : node->price;
    STW_EACH (removal, plan->scale_down)
        if (removal->group && !plan->each)
            group_view(view, removal->group)->cost_after -= removal->price;
    STW_EACH (group, view->overview->groups)
        group->cost_after = group->cost_after < 0 ? 0 : group->cost_after;
}

static void view_groups(viewer *view)
{
    const stw_plan *plan = view->overview->plan;

    STW_EACH (group, view->playback.scene->groups.list)
        STW_PUSH(view->arena, view->overview->groups,
                 (stw_group_view){.name = group->name, .is_node_pool = group->pool != NULL, .size = group->size});
    STW_EACH (growth, plan->scale_up)
        group_view(view, growth->group)->added = growth->to - growth->from;
    STW_EACH (removal, plan->scale_down)
        if (removal->group && !plan->each)
            group_view(view, removal->group)->removed++;
    price_groups(view);
}

static int most_nodes_first(const void *one, const void *other)
{
    const stw_launch *first = one, *second = other;

    return first->count != second->count ? STW_ORDER(second->count, first->count)
                                         : stw_by_name(first->first, second->first);
}

static void view_launches(const viewer *view)
{
    stw_overview *overview = view->overview;
    stw_map positions = {0};

    STW_EACH (node, overview->plan->new_nodes) {
        if (!node->variety || node->upcoming)
            continue;

        size_t *position = &STW_MAP_AT(view->arena, &positions, node->group, node->variety)->number;

        if (!*position || !overview->launches.count) {
            STW_PUSH(view->arena, overview->launches, (stw_launch){node, 0});
            *position = overview->launches.count;
        }
        overview->launches.items[*position - 1].count++;
    }
    STW_SORT(overview->launches, most_nodes_first);
}

/* The share is 0, and not NAN, for a node with nothing to allocate: NAN says that a node is not there. */
static double share_now(const viewer *view, stw_node_id node)
{
    double share = stw_utilization_of(view->playback.scene, view->playback.sim, node).share;

    return isnan(share) ? 0 : share;
}

static void view_nodes(viewer *view)
{
    const stw_scene *scene = view->playback.scene;
    stw_overview *overview = view->overview;

    for (stw_node_id node = 0; node < scene->census->node_count; node++) {
        const stw_group *group = stw_group_of(scene, node);

        STW_PUSH(view->arena, overview->nodes,
                 (stw_node_view){.name = scene->census->nodes[node]->key,
                                 .group = group_view(view, group ? group->name : NULL),
                                 .variety = group ? stw_offering_of(scene, node)->variety : NULL,
                                 .price = group ? stw_offering_of(scene, node)->price : NAN,
                                 .before = share_now(view, node)});
    }
    STW_EACH (node, overview->plan->new_nodes)
        STW_PUSH(view->arena, overview->nodes,
                 (stw_node_view){.name = node->name,
                                 .group = group_view(view, node->group),
                                 .variety = node->variety,
                                 .price = node->price,
                                 .before = NAN});
    STW_EACH (node, overview->nodes)
        STW_MAP_AT(view->arena, &view->views, node->name, 0)->pointer = node;
    STW_EACH (removal, overview->plan->scale_down)
        node_view(view, removal->node)->removal = removal;
    STW_EACH (kept, overview->plan->unremovable)
        node_view(view, kept->node)->stay = kept;
    for (stw_node_id node = 0; node < scene->census->node_count; node++)
        overview->karpenters += stw_is_karpenters(&scene->pools, node) &&
                                (overview->nodes.items[node].removal || overview->nodes.items[node].stay);
}

static void add_use(const stw_simulation *sim, stw_node_id node, uint32_t column, double unit, stw_use *use)
{
    int64_t allocatable = sim->snapshot->allocatable[column][node];

    use->allocatable += (double)allocatable / unit;
    use->requested += ((double)allocatable - (double)sim->free[column][node]) / unit;
}

static void measure_groups(const viewer *view)
{
    STW_EACH (group, view->playback.scene->groups.list) {
        stw_group_view *own = group_view(view, group->name);

        STW_EACH (member, group->members) {
            add_use(view->playback.sim, *member, STW_CPU, 1000, &own->cores);
            add_use(view->playback.sim, *member, STW_MEMORY, 1 << 30, &own->gib);
        }
    }
}

static void note_arrival(const viewer *view, stw_str pod, stw_str to)
{
    stw_node_view *node = node_view(view, to);

    node->takes_pods = true;
    if (view->with_map)
        STW_PUSH(view->arena, node->arrivals, pod);
}

static void note_arrivals(const viewer *view)
{
    const stw_plan *plan = view->overview->plan;

    if (plan->each) /* its removals are alternatives */
        return;
    STW_EACH (placement, plan->placements)
        note_arrival(view, placement->pod, placement->node);
    STW_EACH (removal, plan->scale_down)
        STW_EACH (move, removal->moves)
            note_arrival(view, move->pod, move->to);
}

/* Returns whether any may be kept for a pod with no other place. */
static bool word_stays(const viewer *view)
{
    const stw_plan *plan = view->overview->plan;
    bool has_refusals = false;

    STW_EACH (node, view->overview->nodes) {
        if (!node->stay)
            continue;
        node->why = stw_stay_words(plan, node->stay, node->takes_pods);
        node->homeless = stw_own_homeless_pod(plan, node->stay);
        has_refusals |= stw_may_have_a_refusal(node);
    }
    return has_refusals;
}

static void note_outcomes(const viewer *view)
{
    STW_EACH (node, view->overview->nodes)
        node->after = node->removal ? NAN : share_now(view, stw_playback_node_named(&view->playback, node->name));
}

stw_overview *stw_make_overview(stw_arena *arena, const stw_plan *plan, stw_depth depth)
{
    bool with_map = depth == STW_WITH_MAP;
    const stw_scene *scene = plan->scene;
    stw_overview *overview = STW_NEW(arena, stw_overview, 1);
    viewer view = {
        .arena = arena, .playback = stw_start_playback(arena, plan), .overview = overview, .with_map = with_map};
    stw_lineages lineages = {.arena = arena, .state = scene->state};

    *overview = (stw_overview){.plan = plan,
                               .kubectl_rules = scene->policy->rules == STW_KUBECTL_RULES,
                               .consolidates = scene->policy->consolidate && !plan->is_drain};
    STW_EACH (removal, plan->scale_down)
        overview->moves += removal->moves.count;
    view_groups(&view);
    view_launches(&view);
    view_nodes(&view);
    measure_groups(&view);
    note_arrivals(&view);
    stw_rank_stuck_pods(arena, &lineages, overview);
    overview->growth_cost = stw_growth_cost(arena, scene, plan);
    if (overview->consolidates)
        stw_find_milestones(arena, scene, overview);

    bool seeks_refusals = depth > STW_FIGURES_ONLY && word_stays(&view) &&
                          plan->placements.count + (plan->each ? 0 : overview->moves) <= STW_STEPS_FOR_REFUSALS;

    if (seeks_refusals || with_map) {
        stw_play_placements(&view.playback);
        stw_play_removals(&view.playback);
    }
    if (seeks_refusals)
        stw_find_refusals(&view.playback, overview);
    if (with_map) {
        note_outcomes(&view);
        stw_view_pods(&view.playback, &lineages, overview);
    }
    return overview;
}
