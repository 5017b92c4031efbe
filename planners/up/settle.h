/* Placing pods one by one, under every filter. This alone makes a complete plan; the packer makes it cheaper. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* The first node from `first` and before `end` that takes a pod of the class, or STW_NONE. */
stw_node_id stw_first_to_join(stw_course *course, const stw_class *class, stw_node_id first, stw_node_id end);

/* Drops the batches that no node could take, old or new, whatever else is placed. */
void stw_drop_hopeless(stw_course *course, stw_batches *batches);

/* Places what fits without growing any group: on existing nodes, then on upcoming ones, then on those already added.
 * Repeats until nothing changes, and drops the batches that it empties. */
void stw_settle(stw_course *course, stw_batches *batches);

/* Places what fits on the nodes from `first` on, which are added ones. Returns the number of pods placed. */
size_t stw_fill_nodes(stw_course *course, stw_batch *batches, size_t count, stw_node_id first);

typedef enum {
    STW_FOR_LEAST_COST,
    STW_FOR_MOST_PODS, /* on each node */
    STW_FOR_MOST_PODS_PER_SIZE
} stw_aim;

/* Adds nodes one at a time, each for the first pod left and of the offering that serves the aim best, until none can
 * take any pod. The batches are settled already. */
void stw_grow(stw_course *course, stw_batches *batches, stw_aim aim);

/* Adds one such node for the first batch, and fills it from all. Returns false if none would take that batch's pod. */
bool stw_grow_once(stw_course *course, stw_batch *batches, size_t count, stw_aim aim);
