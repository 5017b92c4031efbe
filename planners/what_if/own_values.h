/* matchLabelKeys and mismatchLabelKeys, for a pod that has just been made from a template. */
#pragma once

#include "kernel/state/objects.h"

/* The pod's shape, with each STW_IN_OWN and STW_NOT_IN_OWN given the pod's value, or dropped where it has none. */
const stw_shape *stw_with_own_values(stw_interner *interner, stw_arena *scratch, const stw_pod *pod);
