/* Adding nodes for pods that are placed one by one. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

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
