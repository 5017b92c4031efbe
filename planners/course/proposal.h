/* Where pods are meant to go, before anyone has checked that they can, or in which order. */
#pragma once

#include "planners/course/course.h"

typedef struct {
    /* A node from `first_new` on is not there yet: it is the one at that offset in `new_offerings`. */
    stw_node_id first_new;
    stw_offering_ids new_offerings;
    stw_landings landings;
    stw_node_id *opened; /* by new node: what it has become, or STW_NONE; made on first use */
} stw_proposal;

/* The node that a proposal means, if a pod of the class fits there, opening it if need be. Else STW_NONE. */
stw_node_id stw_try_proposed(stw_course *course, stw_proposal *proposal, stw_node_id meant, const stw_class *class);

/* Call this after stw_course_undo: if the node that was opened for `meant` has been taken back, it will be opened
 * anew. */
void stw_forget_undone(const stw_course *course, stw_proposal *proposal, stw_node_id meant);

/* Places the pods, putting off each until the filters allow it. Appends those that they never do to `refused`. It
 * commits the trail, so nothing before it can be undone. */
void stw_place_proposed(stw_course *course, stw_proposal *proposal, stw_pod_ids *refused);
