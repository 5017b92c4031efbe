/* A spread over hosts lets a node hold more pods only as every other does. The lowest count is its level. The packer
 * takes the level to be zero, which costs nodes where the pods are many, so those are placed here first. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Places the pods of such batches in turns, so that all their levels rise together, and adds nodes for them while the
 * levels are of use. The other batches say how many nodes there will be. Drops the batches that it empties. */
void stw_raise_levels(stw_course *course, stw_batches *batches);
