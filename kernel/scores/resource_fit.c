/* NodeResourcesFit: how full the pod would leave a node, judged by the profile's strategy. */
#include "kernel/scores/scorer.h"

static void note(stw_builder *builder, stw_class *class)
{
    builder->snapshot->has_padding |= class->shape->padding != NULL;
}

static bool prepare(stw_builder *builder, const stw_class *class, stw_preferences *preferences)
{
    preferences->fit = stw_resources_scored(builder, class->profile->fit_resources, stw_scored_requests(class->shape));
    return true;
}

static int32_t along_shape(const stw_ratio_point *shape, int32_t percent)
{
    const stw_ratio_point *last = &shape[STW_LENGTH(shape) - 1], *point = shape;

    if (percent <= shape->utilization || percent >= last->utilization)
        return 10 * (percent <= shape->utilization ? shape : last)->score;
    while (point[1].utilization < percent)
        point++;
    return 10 * point->score + 10 * (point[1].score - point->score) * (percent - point->utilization) /
                                   (point[1].utilization - point->utilization);
}

static int32_t score_resource(const stw_profile *profile, __int128 used, int64_t allocatable)
{
    used = STW_MIN(used, allocatable);
    if (profile->fit_strategy == STW_LEAST_ALLOCATED)
        return (int32_t)((allocatable - used) * 100 / allocatable);

    int32_t percent = (int32_t)(used * 100 / allocatable);

    return profile->fit_strategy == STW_BY_RATIO ? along_shape(profile->ratio_shape, percent) : percent;
}

static int32_t score_place(const stw_board *board, const stw_class *class, size_t place)
{
    const stw_simulation *sim = board->sim;
    stw_node_id node = board->nodes[place];
    bool is_by_ratio = class->profile->fit_strategy == STW_BY_RATIO;
    int64_t sum = 0, weights = 0;

    STW_EACH (resource, class->preferences->fit) {
        int64_t allocatable = stw_allocatable_of(sim, resource, node);
        int64_t padding = resource->column < STW_POD_SLOTS && sim->snapshot->has_padding
                              ? board->padding[resource->column][place]
                              : 0;

        if (!allocatable)
            continue;

        int64_t points =
            score_resource(class->profile, stw_held_on(sim, resource, node) + padding + resource->request, allocatable);

        sum += points * resource->weight;
        weights += points || !is_by_ratio ? resource->weight : 0;
    }
    if (!weights)
        return 0;
    return (int32_t)(is_by_ratio ? (2 * sum + weights) / (2 * weights) : sum / weights);
}

const stw_scorer stw_fit_scorer = {note, prepare, .score_place = score_place};
