#include "planners/up/recipes.h"

#include "kernel/base/rank.h"
#include "planners/binpack/lots.h"
#include "planners/binpack/packer.h"
#include "planners/course/providers.h"
#include "planners/tuning.h"
#include "planners/up/expanders.h"
#include "planners/up/grow.h"
#include "planners/up/levels.h"
#include "planners/up/settle.h"
#include "planners/up/units.h"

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
    bool ignores_crowds;
    uint64_t seed;
} recipe;

/* One for each strategy. Past the end they repeat, with the pods' sizes and values shaken by a seed. */
static const recipe recipes[] = {
    {PACKING, LARGEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {PACKING, FUSSIEST_FIRST, .aim = STW_FOR_LEAST_COST, .size_bias = 1, .ignores_crowds = true},
    {PACKING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS},
    {GROWING, FUSSIEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {EXPANDING, LARGEST_FIRST, .expander = STW_LEAST_WASTE},
    {GROWING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS},
    {EXPANDING, LARGEST_FIRST, .expander = STW_LOWEST_PRICE},
    {GROWING, LARGEST_FIRST, .aim = STW_FOR_LEAST_COST},
    {GROWING, SMALLEST_FIRST, .aim = STW_FOR_MOST_PODS_PER_SIZE},
    {EXPANDING, LARGEST_FIRST, .expander = STW_MOST_PODS},
    {GROWING, FUSSIEST_FIRST, .aim = STW_FOR_MOST_PODS},
};

static recipe recipe_of(size_t strategy)
{
    recipe how = recipes[strategy % STW_COUNT_OF(recipes)];

    how.seed = strategy / STW_COUNT_OF(recipes);
    return how;
}

static int32_t priority_of(const stw_batch *batch)
{
    return batch->class->shape->priority;
}

/* In the recipe's order, by priority first if that is asked for, but with each provider before the pods that need it.
 */
static stw_batches in_order(stw_arena *arena, const stw_batches *batches, const recipe *how, bool by_priority)
{
    stw_ranking ranking = {0};
    stw_batches sorted = {0};

    for (uint32_t index = 0; index < batches->count; index++) {
        const stw_class *class = batches->items[index].class;
        double bulk = stw_bulk_of(class->asks) * stw_jitter(how->seed, index, STW_POD_ORDER_JITTER);
        uint64_t rank = by_priority ? (uint32_t)(INT32_MAX - (int64_t) class->shape->priority) : 0;

        if (how->order == FUSSIEST_FIRST)
            bulk *= (class->filters ? STW_FUSSY_POD_FACTOR : 1) / (double)(1 + class->reach->size);
        STW_PUSH(
            arena, ranking,
            (stw_ranked){rank << 32 | (how->order == SMALLEST_FIRST ? stw_rising(bulk) : stw_falling(bulk)), index});
    }
    stw_rank(arena, &ranking);
    STW_RESERVE(arena, sorted, ranking.count);
    STW_EACH (each, ranking)
        STW_PUSH(arena, sorted, batches->items[each->id]);
    stw_put_providers_first(arena, &sorted);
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

/* Followers go with their providers where the whole unit fits, and else wherever they can. */
static void place_rest_singly(stw_course *course, const stw_batches *batches, const recipe *how)
{
    stw_batches left = stw_without_nodes(course->arena, course->sim, batches);

    if (stw_unite_followers(course, &left)) {
        place_singly(course, &left, how);
        left = stw_without_nodes(course->arena, course->sim, batches);
    }
    place_singly(course, &left, how);
}

/* The pods that the packer cannot reason about go first, and it fills the room that they leave. */
static void pack(stw_course *course, stw_batches batches, const recipe *how)
{
    stw_batches unpackable = {0};
    stw_pod_ids left_out = {0};
    stw_pack_order order = {.course = course,
                            .may_open = true,
                            .counts_nodes = how->aim == STW_FOR_MOST_PODS,
                            .ignores_crowds = how->ignores_crowds,
                            .size_bias = how->size_bias,
                            .rounds = STW_PACKING_ROUNDS,
                            .seed = how->seed};

    STW_COPY_LIST(course->arena, batches);
    stw_unite_followers(course, &batches);
    stw_set_aside_unpackable(course, &batches, &unpackable);
    place_singly(course, &unpackable, how);
    stw_raise_levels(course, &batches);
    order.lots = stw_lots_to_place(course, &batches);
    for (stw_node_id node = 0; node < course->sim->node_count; node++)
        STW_PUSH(course->arena, order.nodes, node);

    stw_proposal proposal = stw_pack_lots(&order, &left_out);

    stw_place_proposed(course, &proposal, &left_out);
}

static void follow(stw_course *course, const stw_batches *batches, const recipe *how)
{
    if (how->by == PACKING && !course->scene->policy->expanders.count)
        pack(course, *batches, how);
    place_rest_singly(course, batches, how);
}

void stw_place_together(stw_course *course, size_t number, const void *context)
{
    recipe how = recipe_of(number);
    stw_batches all = in_order(course->arena, context, &how, false);

    follow(course, &all, &how);
}

bool stw_inverts_priorities(const stw_course *course, const stw_batches *batches)
{
    int32_t highest_left_out = INT32_MIN, lowest_placed = INT32_MAX;

    STW_EACH (batch, *batches) {
        for (const stw_pod_id *pod = batch->pods; pod < batch->pods + batch->count; pod++) {
            if (course->sim->nodes[*pod] == STW_NONE)
                highest_left_out = STW_MAX(highest_left_out, priority_of(batch));
            else
                lowest_placed = STW_MIN(lowest_placed, priority_of(batch));
        }
    }
    return highest_left_out > lowest_placed;
}

/* Where each tier of the sorted batches ends, the last tier first. A provider is in the tier of the pods that need it.
 */
static stw_numbers ends_of_tiers(stw_arena *arena, const stw_batches *all)
{
    stw_numbers ends = {0};
    int64_t highest = INT64_MIN;

    for (uint32_t end = (uint32_t)all->count; end; end--) {
        if (priority_of(&all->items[end - 1]) > highest) {
            highest = priority_of(&all->items[end - 1]);
            STW_PUSH(arena, ends, end);
        }
    }
    return ends;
}

static bool can_go_together(const stw_course *course, const stw_batches *batches, const recipe *how)
{
    stw_arena *scratch = *stw_arena_children(course->arena, 1);
    stw_course *trial = stw_course_copy(scratch, course);

    follow(trial, batches, how);

    bool inverts = stw_inverts_priorities(trial, batches);

    stw_arena_release(scratch);
    return !inverts;
}

/* Each packing looks at every node, so many tiers are packed several at a time. */
void stw_place_by_priority(stw_course *course, size_t number, const void *context)
{
    recipe how = recipe_of(number);
    stw_batches all = in_order(course->arena, context, &how, true);
    stw_numbers ends = ends_of_tiers(course->arena, &all);
    size_t at_a_time = (ends.count + STW_MOST_PACKINGS_BY_PRIORITY - 1) / STW_MOST_PACKINGS_BY_PRIORITY;

    for (size_t first = 0, left = ends.count; left;) {
        size_t tiers = STW_MIN(at_a_time, left), end = ends.items[left -= tiers];
        stw_batches band = {&all.items[first], end - first, end - first};

        if (tiers == 1 || can_go_together(course, &band, &how))
            follow(course, &band, &how);
        else
            place_rest_singly(course, &band, &how);
        first = end;
    }
    /* A pod of lower priority may have opened the way for one of higher. */
    place_rest_singly(course, &all, &how);
}

void stw_place_the_rest(stw_course *course, const stw_batches *batches)
{
    stw_batches all = in_order(course->arena, batches, recipes, true);

    place_rest_singly(course, &all, recipes);
}
