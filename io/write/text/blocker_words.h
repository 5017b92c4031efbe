/* The words for what keeps a node, and for its fix. */
#pragma once

#include "planners/documents/overview.h"

/* What the drain rules make of a pod, such as "has lost its controller". */
const char *stw_drainability_words(stw_drainability drainability);

const char *stw_blocker_cause(stw_arena *arena, const stw_blocker *blocker);

/* The change that would lift the blocker; "" if there is none. */
const char *stw_blocker_remedy(stw_arena *arena, const stw_blocker *blocker, bool kubectl_rules);

/* What that change is worth, as far as is known. */
const char *stw_blocker_worth(stw_arena *arena, const stw_blocker *blocker);

/* "3 workloads pin 41 nodes". */
const char *stw_blockers_headline(stw_arena *arena, const stw_blockers *blockers);

/* What a pod of a kept node has to do with that; "" if none has. */
const char *stw_stay_particulars(stw_arena *arena, const stw_node_view *node);
