/* Scale-up as Cluster Autoscaler does it: each group bids for the pods, and the expanders choose among them. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Grows groups until none can take any pod. The batches are settled already. */
void stw_expand(stw_course *course, stw_batches *batches, const stw_expanders *expanders);

/* Grows the one group that they choose. Returns false if none can take any pod. */
bool stw_expand_once(stw_course *course, stw_batches *batches, const stw_expanders *expanders);
