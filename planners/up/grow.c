#include "planners/up/grow.h"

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

static stw_offering_id best_offering(stw_course *course, const stw_batch *batches, size_t count, stw_aim aim)
{
    stw_offering_id best = STW_NO_OFFERING;
    double best_merit = -1;

    STW_EACH_OFFERING (offering, course->scene) {
        double merit = merit_of(course, batches, count, offering, aim);

        if (merit > best_merit) {
            best_merit = merit;
            best = offering;
        }
    }
    return best;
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
