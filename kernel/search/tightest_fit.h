/* The node with the highest capacity score, for a pod that has waiting claims. */
#pragma once

#include "kernel/filters/volume_binding.h"

/* Among the nodes from `first` and before `end` that take a pod of the class; STW_NONE if none does. `scratch` grows in
 * the simulation's arena. */
stw_node_id stw_tightest_fit(const stw_simulation *sim, const stw_class *class, stw_node_id first, stw_node_id end,
                             stw_volume_choices *scratch);
