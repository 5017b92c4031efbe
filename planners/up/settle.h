/* Placing pods one by one, under every filter. This alone makes a complete plan; the packer makes it cheaper. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* The first node from `first` and before `end` that takes a pod of the class, or STW_NONE. */
stw_node_id stw_first_to_join(stw_course *course, const stw_class *class, stw_node_id first, stw_node_id end);

/* Places the batch's next pod on a node that it fits, and those of its followers that fit there too. */
void stw_place_next(stw_course *course, stw_batch *batch, stw_node_id node);

/* False if no node could take a pod of the class, old or new, whatever else is placed. */
bool stw_may_find_a_node(stw_course *course, const stw_class *class);

/* Drops the batches that have no hope. */
void stw_drop_hopeless(stw_course *course, stw_batches *batches);

/* Places what fits without growing any group: on existing nodes, then on upcoming ones, then on those already added.
 * Repeats until nothing changes, and drops the batches that it empties. */
void stw_settle(stw_course *course, stw_batches *batches);

/* One pass of that for one batch. Returns whether it placed a pod. Its placements may not be undone. */
bool stw_settle_batch(stw_course *course, stw_batch *batch, bool has_prepaid);

/* Whether some new nodes come in any case. */
bool stw_has_prepaid(const stw_course *course);

/* Places what fits on the nodes from `first` on, which are added ones. Returns the number of pods placed. */
size_t stw_fill_nodes(stw_course *course, stw_batch *batches, size_t count, stw_node_id first);
