/* Room for pods that must join others on their hosts. If the scheduler fills such a host first, no later node helps.
 * More nodes beside it do, since it spreads pods over them all. */
#pragma once

#include "planners/repair/draft.h"

/* For those of the pods that a new node of the run would take but for its room: adds nodes like it to its stage, and
 * takes them off the list. Returns false, with the list as it was, if it has added none. */
bool stw_add_elbow_room(stw_draft *draft, const stw_run *run, stw_pod_ids *pods);

/* Each such node only makes a full host rarer, and mending stops where its runs no longer show one. This adds a margin,
 * if there has been such a mending since the last. Returns whether it has. */
bool stw_pad_elbow_room(stw_draft *draft);
