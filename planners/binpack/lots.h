/* Lots: batches as the packer takes them. It cannot count pods by zone, so a batch that cares about zones is first
 * split into one lot for each. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Moves to `unpackable` the batches whose places the packer could only guess at, and those for which it must
 * open no node. */
void stw_set_aside_unpackable(const stw_course *course, stw_batches *batches, stw_batches *unpackable);

/* Deals each batch whose rules count pods by zone out to its zones. Providers come first. A pod that no zone would take
 * is in no lot. */
stw_batches stw_lots_to_place(stw_course *course, const stw_batches *batches);

/* For pods that are on nodes: those that care about zones keep theirs. */
stw_batches stw_lots_to_move(const stw_course *course, const stw_pod_ids *pods);
