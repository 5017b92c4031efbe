#include "planners/up/scale_up.h"

#include "kernel/base/rank.h"
#include "planners/binpack/lots.h"
#include "planners/binpack/packer.h"
#include "planners/tuning.h"
#include "planners/up/admit.h"
#include "planners/up/balance.h"
#include "planners/up/expanders.h"
#include "planners/up/settle.h"

typedef enum {
    PACKING,
    GROWING,
    EXPANDING
} method;

typedef enum {
    LARGEST_FIRST,
    SMALLEST_FIRST,
    FUSSIEST_FIRST
} pod_order;

typedef struct {
    method by;
    pod_order order;
    stw_aim aim;
    stw_expander expander;
    int size_bias;
} recipe;

/* One for each strategy. Past the end they repeat, with the pods' sizes and values shaken by a seed. */
static const recipe recipes[] = {
    {PACKING, LARGEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {PACKING, FUSSIEST_FIRST, .aim = STW_FOR_LEAST_COST, .size_bias = 1},
    {PACKING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS},
    {GROWING, FUSSIEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {EXPANDING, LARGEST_FIRST, .expander = STW_LOWEST_PRICE},
    {GROWING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS},
    {EXPANDING, FUSSIEST_FIRST, .expander = STW_LEAST_WASTE},
    {GROWING, LARGEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {GROWING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS_PER_SIZE},
    {EXPANDING, LARGEST_FIRST, .expander = STW_MOST_PODS},
    {GROWING, FUSSIEST_FIRST, .aim = STW_FOR_MOST_PODS},
};

/* By priority, and then in the given order. */
static stw_batches in_order(stw_arena *arena, const stw_batches *batches, pod_order order, uint64_t seed)
{
    stw_ranking ranking = {0};
    stw_batches sorted = {0};

    for (uint32_t index = 0; index < batches->count; index++) {
        const stw_class *class = batches->items[index].class;
        double bulk = stw_bulk_of(class->asks) * stw_jitter(seed, index, STW_POD_ORDER_JITTER);
        uint64_t rank = (uint32_t)(INT32_MAX - (int64_t) class->shape->priority);

        if (order == FUSSIEST_FIRST)
            bulk *= (class->filters ? STW_FUSSY_POD_FACTOR : 1) / (double)(1 + class->reach->size);
        STW_PUSH(arena, ranking,
                 (stw_ranked){rank << 32 | (order == SMALLEST_FIRST ? stw_rising(bulk) : stw_falling(bulk)), index});
    }
    stw_rank(arena, &ranking);
    STW_RESERVE(arena, sorted, ranking.count);
    STW_EACH (each, ranking)
        STW_PUSH(arena, sorted, batches->items[each->id]);
    return sorted;
}

static void place_singly(stw_course *course, stw_batches *batches, const recipe *how)
{
    stw_expander expander = how->expander;
    const stw_expanders *asked = &course->scene->policy->expanders;

    stw_settle(course, batches);
    if (asked->count || how->by == EXPANDING)
        stw_expand(course, batches, asked->count ? asked : &(stw_expanders){&expander, 1, 1});
    else
        stw_grow(course, batches, how->aim);
}

/* The pods that the packer cannot reason about go first, and it fills the room that they leave. */
static void place_by_packing(stw_course *course, stw_batches *batches, const recipe *how, uint64_t seed)
{
    stw_batches unpackable = {0};
    stw_pod_ids refused = {0};
    stw_pack_order order = {.course = course,
                            .may_open = true,
                            .counts_nodes = how->aim == STW_FOR_MOST_PODS,
                            .size_bias = how->size_bias,
                            .rounds = STW_PACKING_ROUNDS,
                            .seed = seed};

    stw_set_aside_unpackable(course, batches, &unpackable);
    place_singly(course, &unpackable, how);
    order.lots = stw_lots_to_place(course, batches);
    for (stw_node_id node = 0; node < course->sim->node_count; node++)
        STW_PUSH(course->arena, order.nodes, node);

    stw_proposal proposal = stw_pack_lots(&order, &refused);

    stw_place_proposed(course, &proposal, &refused);
    STW_EACH (batch, unpackable)
        while (batch->count)
            STW_PUSH(course->arena, refused, stw_take(batch));
    *batches = stw_gather(course->arena, course->scene->snapshot, &refused);
    *batches = in_order(course->arena, batches, how->order, seed);
}

static void run_recipe(stw_course *course, size_t number, const void *context)
{
    const recipe *how = &recipes[number % STW_COUNT_OF(recipes)];
    uint64_t seed = number / STW_COUNT_OF(recipes);
    stw_batches all = in_order(course->arena, context, how->order, seed), left = {0};
    size_t tiers = 0;

    for (size_t first = 0, end = 0; first < all.count; first = end, tiers++) {
        while (end < all.count && all.items[end].class->shape->priority == all.items[first].class->shape->priority)
            end++;

        stw_batches tier = {&all.items[first], end - first, end - first};

        if (how->by == PACKING && !course->scene->policy->expanders.count)
            place_by_packing(course, &tier, how, seed);
        place_singly(course, &tier, how);
        STW_EACH (batch, tier)
            STW_PUSH(course->arena, left, *batch);
    }
    /* A pod of lower priority may have opened the way for one of higher. */
    if (tiers > 1)
        place_singly(course, &left, how);
}

/* Positive if one course has placed more pods than the other, at the highest priority where they differ. */
static int64_t lead_in_pods(const stw_course *course, const stw_course *other)
{
    const stw_snapshot *snapshot = course->scene->snapshot;

    for (int64_t below = INT64_MAX;;) {
        int64_t priority = INT64_MIN, lead = 0;

        for (int side = 0; side < 2; side++) {
            STW_EACH (placement, (side ? other : course)->placements) {
                int64_t own = stw_class_of(snapshot, placement->pod)->shape->priority;

                if (own >= below || own < priority)
                    continue;
                lead = (own > priority ? 0 : lead) + (side ? -1 : 1);
                priority = own;
            }
        }
        if (lead || priority == INT64_MIN)
            return lead;
        below = priority;
    }
}

static bool is_better(const stw_course *course, const stw_course *other)
{
    int64_t lead = lead_in_pods(course, other);

    return lead ? lead > 0 : stw_net_weight(&course->usage) < stw_net_weight(&other->usage) - STW_LEAST_WEIGHT;
}

static bool meets_a_limit(const stw_course *course)
{
    STW_EACH_OFFERING (offering, course->scene)
        if (course->usage.offerings[offering.index].opened && stw_why_not_open(&course->usage, offering))
            return true;
    return false;
}

/* How many strategies to run in all, once the first have given this course. */
static size_t strategies_for(const stw_course *best, size_t pods)
{
    bool has_all = best->placements.count == pods;
    size_t affordable = STW_MIN(STW_STRATEGY_EFFORT / (pods + best->sim->node_count), STW_MOST_SCALE_UP_STRATEGIES);

    if (has_all && stw_net_weight(&best->usage) <= 0)
        return STW_LEAST_SCALE_UP_STRATEGIES;
    return STW_MAX(affordable, STW_LEAST_SCALE_UP_STRATEGIES + (size_t)(!has_all && meets_a_limit(best)));
}

/* After balancing, other groups may have room under their limits. */
static void place_the_rest(stw_course *course, const stw_batches *all)
{
    stw_pod_ids left = {0};

    STW_EACH (batch, *all)
        for (const stw_pod_id *pod = batch->pods; pod < batch->pods + batch->count; pod++)
            if (course->sim->nodes[*pod] == STW_NONE)
                STW_PUSH(course->arena, left, *pod);

    stw_batches batches = stw_gather(course->arena, course->scene->snapshot, &left);

    batches = in_order(course->arena, &batches, LARGEST_FIRST, 0);
    place_singly(course, &batches, recipes);
}

static stw_course *place_thoroughly(stw_course *course, const stw_pod_ids *homeless)
{
    stw_batches batches = stw_gather(course->arena, course->scene->snapshot, homeless);
    size_t pods = 0;

    stw_drop_hopeless(course, &batches);
    STW_EACH (batch, batches)
        pods += batch->count;
    if (!pods)
        return course;

    bool is_free = !course->scene->policy->expanders.count; /* expanders leave one way to go */
    stw_course *best =
        stw_race(course, NULL, 0, is_free ? STW_LEAST_SCALE_UP_STRATEGIES : 1, run_recipe, is_better, &batches);

    if (is_free)
        best = stw_race(course, best, STW_LEAST_SCALE_UP_STRATEGIES, strategies_for(best, pods), run_recipe, is_better,
                        &batches);
    if (course->scene->policy->balance_similar_node_groups) {
        best = stw_balance(course, best);
        place_the_rest(best, &batches);
    }
    stw_trail_commit(best->sim);
    return best;
}

static stw_course *place_quickly(stw_course *course, const stw_pod_ids *homeless)
{
    stw_batches batches = stw_gather(course->arena, course->scene->snapshot, homeless);
    bool balances = course->scene->policy->balance_similar_node_groups;
    stw_course *grown = balances ? stw_course_copy(course->arena, course) : course;

    stw_drop_hopeless(grown, &batches);
    run_recipe(grown, 0, &batches);
    return balances ? stw_balance(course, grown) : grown;
}

stw_course *stw_scale_up(stw_course *course, const stw_pod_ids *homeless)
{
    static const stw_placers placers = {place_thoroughly, place_quickly, is_better, .is_thorough = true};

    return course->scene->gangs.list.count ? stw_admit(course, homeless, &placers) : place_thoroughly(course, homeless);
}

stw_course *stw_scale_up_quickly(stw_course *course, const stw_pod_ids *homeless)
{
    static const stw_placers placers = {place_quickly, place_quickly, is_better, .is_thorough = false};

    return course->scene->gangs.list.count ? stw_admit(course, homeless, &placers) : place_quickly(course, homeless);
}
