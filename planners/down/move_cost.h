/* --move-cost: what restarts weigh against the nodes that they save. A restart must be paid for within a day, so it
 * weighs as much as a node that costs that much a day. */
#pragma once

#include "planners/course/course.h"

/* The weight of moving so many pods off a node of the census. Those of a node that is not ready serve nobody where they
 * are, and so weigh nothing. */
double stw_weight_of_moves(const stw_scene *scene, stw_node_id node, size_t moves);

/* The same for all the pods that a drain of the node would now move. */
double stw_weight_of_drain(const stw_course *course, stw_node_id node);

/* Whether removing a grouped node saves at least the weight of so many moves. */
bool stw_pays_for_moves(const stw_scene *scene, stw_node_id node, size_t moves);

/* The weight of all grouped nodes, as the course leaves them. */
double stw_weight_after(const stw_course *course);

/* The weight of the nodes added and of the moves, less that of the nodes removed. Less is better. */
double stw_outlay_of(const stw_course *course);
