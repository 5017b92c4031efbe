/* Removing the nodes that the cluster can spare. */
#pragma once

#include "planners/course/course.h"

/* Returns the best continuation of the course that it finds, and lists in the plan why each other node stays. */
stw_course *stw_scale_down(stw_course *course, stw_plan *plan);

/* The entry for a node that stays. `pod` may be STW_NONE. */
stw_unremovable stw_staying(const stw_scene *scene, stw_node_id node, stw_node_reason reason, stw_pod_id pod);
