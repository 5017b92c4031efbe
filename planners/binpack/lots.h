/* Lots: batches as the packer takes them. It knows nothing of zones' counts, so where those matter a lot is given its
 * zone. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Whether each node is a domain of the counter. */
static inline bool stw_is_by_node(const stw_snapshot *snapshot, stw_counter_id counter)
{
    const stw_topology *topology = snapshot->counters.items[counter].topology;

    return !topology || topology->is_hostname;
}

/* Moves to `awkward` the batches whose places the packer could only guess at. */
void stw_set_aside_awkward(stw_arena *arena, const stw_snapshot *snapshot, stw_batches *batches, stw_batches *awkward);

/* Deals each zone-spread batch out to its zones, so that its pods can be placed in order of name. */
stw_batches stw_lots_to_place(const stw_course *course, const stw_batches *batches);

/* For pods that are on nodes: those that care about zones keep theirs. */
stw_batches stw_lots_to_move(const stw_course *course, const stw_pod_ids *pods);
