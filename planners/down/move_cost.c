#include "planners/down/move_cost.h"

#include "planners/scene/drain_rules.h"
#include "planners/scene/nodes.h"

#define HOURS_TO_PAY 24

double stw_weight_of_moves(const stw_scene *scene, stw_node_id node, size_t moves)
{
    if (!moves || !stw_is_ready(scene->policy, scene->census->nodes[node]))
        return 0;
    return scene->policy->move_cost / HOURS_TO_PAY * (double)moves;
}

double stw_weight_of_drain(const stw_course *course, stw_node_id node)
{
    return stw_weight_of_moves(course->scene, node, stw_judge_node(course->scene, course->sim, node).moving);
}

bool stw_pays_for_moves(const stw_scene *scene, stw_node_id node, size_t moves)
{
    return stw_weight_of_moves(scene, node, moves) <= stw_offering_of(scene, node)->weight + STW_LEAST_WEIGHT;
}

double stw_weight_after(const stw_course *course)
{
    double weight = stw_net_weight(&course->usage);

    STW_EACH (offering, course->scene->groups.offerings)
        weight += offering->weight * (double)offering->size;
    return weight;
}

double stw_outlay_of(const stw_course *course)
{
    double outlay = stw_net_weight(&course->usage);

    STW_EACH (departure, course->departures)
        outlay += stw_weight_of_moves(course->scene, departure->node, departure->move_count);
    return outlay;
}
