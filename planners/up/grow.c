#include "planners/up/grow.h"

#include "kernel/base/rank.h"
#include "planners/tuning.h"
#include "planners/up/settle.h"

/* Adds a node for the first batch's next pod, and fills it. */
static bool open_and_fill(stw_course *course, stw_batch *batches, size_t count, stw_offering_id offering)
{
    stw_node_id node = stw_open_for(course, offering, batches->class);

    if (node == STW_NONE)
        return false;
    stw_place_next(course, batches, node);
    stw_fill_nodes(course, batches, count, node);
    return true;
}

/* How well a node of the offering would serve the aim; negative if it would not take the first batch's pod. */
static double merit_of(stw_course *course, const stw_batch *batches, size_t count, stw_offering_id offering,
                       stw_aim aim)
{
    if (!stw_may_open_for(course, offering, batches->class))
        return -1;

    const stw_scene *scene = course->scene;
    stw_checkpoint start = stw_course_mark(course);
    stw_batch trial[STW_LOOKAHEAD_BATCHES];
    double bulk = 0, price = stw_offering_at(scene, offering)->weight + STW_LEAST_WEIGHT;

    count = STW_MIN(count, STW_LOOKAHEAD_BATCHES);
    memcpy(trial, batches, count * sizeof *trial);
    if (!open_and_fill(course, trial, count, offering))
        return -1;

    double pods = (double)(course->placements.count - start.placements);

    for (size_t index = 0; index < count; index++)
        bulk += (batches[index].count - trial[index].count) * stw_bulk_of(batches[index].class->asks);
    stw_course_undo(course, start);
    if (aim == STW_FOR_LEAST_COST)
        return bulk / price;
    return aim == STW_FOR_MOST_PODS
               ? pods + 1 / (1 + price)
               : pods / (stw_worth_of(&stw_template_of_offering(scene, offering)->node) + STW_LEAST_WEIGHT);
}

/* The offerings that could take pods of one size and reach: by what such a pod costs on them, and by their price. */
typedef struct {
    stw_ranking by_cost, by_price;
} prospects;

static const prospects *prospects_for(stw_course *course, const stw_class *class)
{
    const stw_scene *scene = course->scene;
    stw_map_value *known = STW_MAP_AT(course->arena, &course->prospects, class->reach, class->asks);

    if (known->pointer)
        return known->pointer;

    prospects *found = known->pointer = STW_NEW(course->arena, prospects, 1);

    STW_EACH_OFFERING (offering, scene) {
        double price = stw_offering_at(scene, offering)->weight, share = 0;

        if (!stw_could_take(scene, offering, class))
            continue;
        STW_EACH (need, class->asks->needs)
            share = STW_MAX(share, (double)need->amount / (double)stw_fresh_room(scene, offering, need->resource));
        STW_PUSH(course->arena, found->by_cost, (stw_ranked){stw_rising(price * share), offering.index});
        STW_PUSH(course->arena, found->by_price, (stw_ranked){stw_rising(price), offering.index});
    }
    stw_rank(course->arena, &found->by_cost);
    stw_rank(course->arena, &found->by_price);
    return found;
}

typedef struct {
    stw_course *course;
    const stw_batch *batches;
    size_t count;
    stw_aim aim;
    stw_offering_id best;
    double best_merit;
} choice;

/* Returns whether the offering would take the pod. */
static bool try_offering(choice *it, stw_offering_id offering)
{
    double merit = merit_of(it->course, it->batches, it->count, offering, it->aim);

    if (merit > it->best_merit) {
        it->best_merit = merit;
        it->best = offering;
    }
    return merit >= 0;
}

/* Returns whether any would take the pod. */
static bool try_first(choice *it, const stw_ranking *offerings, size_t most)
{
    size_t tried = 0;

    for (size_t index = 0; index < offerings->count && tried < most; index++)
        tried += try_offering(it, (stw_offering_id){offerings->items[index].id});
    return tried > 0;
}

static stw_offering_id best_offering(stw_course *course, const stw_batch *batches, size_t count, stw_aim aim)
{
    choice it = {course, batches, count, aim, STW_NO_OFFERING, -1};

    if (aim != STW_FOR_LEAST_COST || stw_offering_count(course->scene) < STW_MANY_OFFERINGS) {
        STW_EACH_OFFERING (offering, course->scene)
            try_offering(&it, offering);
        return it.best;
    }

    const prospects *known = prospects_for(course, batches->class);

    if (try_first(&it, &known->by_cost, STW_OFFERINGS_TRIED_OF_MANY))
        try_first(&it, &known->by_price, STW_OFFERINGS_TRIED);
    return it.best;
}

bool stw_grow_once(stw_course *course, stw_batch *batches, size_t count, stw_aim aim)
{
    size_t ahead = STW_MIN(count, STW_LOOKAHEAD_BATCHES);
    stw_offering_id offering = best_offering(course, batches, ahead, aim);

    return stw_is_offering(offering) && open_and_fill(course, batches, ahead, offering);
}

void stw_grow(stw_course *course, stw_batches *batches, stw_aim aim)
{
    for (size_t nodes = 0; batches->count && nodes != course->sim->node_count + 1;) {
        stw_node_id first_new = (stw_node_id)course->sim->node_count;

        nodes = course->sim->node_count + 1;
        for (size_t index = 0; index < batches->count; index++) {
            stw_batch *batch = &batches->items[index];

            stw_fill_nodes(course, batch, 1, first_new);
            while (batch->count && stw_grow_once(course, batch, batches->count - index, aim))
                if (stw_depends_on_order(batch->class))
                    stw_settle_batch(course, batch, false);
        }
        if (course->sim->node_count > first_new)
            stw_settle(course, batches);
    }
}
