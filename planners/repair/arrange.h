/* Putting a draft's nodes in an order that the scheduler cannot spoil so easily. */
#pragma once

#include "planners/rehearse/studio.h"
#include "planners/repair/draft.h"

/* Both give a draft with no arrivals nodes for the pods that the scheduler leaves waiting, but for the bulky ones. They
 * make a run in the studio of each sort of seed, and return the steps that they took.
 *
 * The first has them come together, which keeps room on many nodes for pods that must be apart. The second has them
 * come in ever smaller stages, each of which the waiting pods fill to the brim. */
uint64_t stw_arrange_one_stage(stw_draft *draft, stw_studio *studios);
uint64_t stw_arrange_many_stages(stw_draft *draft, stw_studio *studios);

/* Orders the leavers so that large pods move while there is still room for them. */
void stw_arrange_waves(stw_draft *draft);
