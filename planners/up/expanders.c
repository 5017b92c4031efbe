#include "planners/up/expanders.h"

#include "kernel/state/matching.h"
#include "planners/up/settle.h"

/* Scores this close are a tie, so that rounding does not decide. */
#define TOLERANCE 1e-9

/* An offering, the pods that it would take, and the nodes that they need. */
typedef struct {
    stw_offering_id offering;
    double pods, nodes;
    double cpu, memory, bulk; /* requested by the pods */
} option;

static void apply(stw_course *course, stw_batches *batches, stw_offering_id offering)
{
    stw_node_id first = (stw_node_id)course->sim->node_count;

    for (size_t placed = SIZE_MAX; placed != course->placements.count;) {
        placed = course->placements.count;
        STW_EACH (batch, *batches) {
            stw_node_id node = first;

            while (batch->count && node != STW_NONE) {
                stw_fill_nodes(course, batch, 1, stw_depends_on_order(batch->class) ? first : node);
                node = batch->count ? stw_open_for(course, offering, batch->class) : STW_NONE;
                if (node != STW_NONE)
                    stw_place_next(course, batch, node);
            }
        }
    }
}

static option estimate(stw_course *course, const stw_batches *batches, stw_batches *trial, stw_offering_id offering)
{
    stw_checkpoint start = stw_course_mark(course);
    option bid = {.offering = offering};

    trial->count = 0;
    STW_EACH (batch, *batches)
        if (stw_may_open_for(course, offering, batch->class))
            STW_PUSH(course->arena, *trial, *batch);
    apply(course, trial, offering);
    bid.nodes = (double)(course->sim->node_count - start.nodes);
    for (size_t index = start.placements; index < course->placements.count; index++) {
        const stw_demand *asks = stw_class_of(course->scene->snapshot, course->placements.items[index].pod)->asks;

        bid.pods++;
        bid.cpu += (double)asks->cpu;
        bid.memory += (double)asks->memory;
        bid.bulk += stw_bulk_of(asks);
    }
    stw_course_undo(course, start);
    return bid;
}

static double waste_of(const stw_scene *scene, const option *bid, uint32_t resource, double requested)
{
    const stw_node *node = &stw_template_of_offering(scene, bid->offering)->node;
    double capacity = bid->nodes * (double)stw_amount_of(node->capacity, scene->snapshot->resources.items[resource]);

    return capacity > 0 ? (capacity - requested) / capacity : 0;
}

/* Lower is better. */
static double score_of(const stw_scene *scene, const option *bid, stw_expander expander)
{
    const stw_offering *offering = stw_offering_at(scene, bid->offering);

    switch (expander) {
    case STW_LEAST_WASTE:
        return waste_of(scene, bid, STW_CPU, bid->cpu) + waste_of(scene, bid, STW_MEMORY, bid->memory);
    case STW_MOST_PODS:
        return -bid->pods;
    case STW_LEAST_NODES:
        return bid->nodes;
    case STW_HIGHEST_PRIORITY:
        return -(double)stw_group_of_offering(scene, bid->offering)->priority;
    case STW_LOWEST_PRICE:
        return bid->nodes * offering->weight / bid->bulk;
    default:
        return offering->group;
    }
}

static bool beats(const stw_scene *scene, const option *bid, const option *best, const stw_expanders *expanders)
{
    STW_EACH (expander, *expanders) {
        double lead = score_of(scene, best, *expander) - score_of(scene, bid, *expander);

        if (lead > TOLERANCE || lead < -TOLERANCE)
            return lead > 0;
    }
    return false;
}

static bool grow_best(stw_course *course, stw_batches *batches, stw_batches *trial, const stw_expanders *expanders)
{
    option best = {0};

    STW_EACH_OFFERING (offering, course->scene) {
        option bid = estimate(course, batches, trial, offering);

        if (bid.pods > 0 && (best.pods == 0 || beats(course->scene, &bid, &best, expanders)))
            best = bid;
    }
    if (best.pods > 0)
        apply(course, batches, best.offering);
    return best.pods > 0;
}

bool stw_expand_once(stw_course *course, stw_batches *batches, const stw_expanders *expanders)
{
    return grow_best(course, batches, &(stw_batches){0}, expanders);
}

void stw_expand(stw_course *course, stw_batches *batches, const stw_expanders *expanders)
{
    stw_batches trial = {0};

    while (batches->count && grow_best(course, batches, &trial, expanders))
        stw_settle(course, batches);
}
