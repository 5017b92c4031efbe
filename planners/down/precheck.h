/* A quick test of a node, before any pod is moved. What it learns of the hosts then shortens the searches. */
#pragma once

#include "planners/down/mover.h"

/* Whether each of the node's moving pods has room on some other host, with nothing else moved. If not, sets the mover's
 * `stuck`. It only reads the course. */
bool stw_passes_precheck(stw_mover *mover, stw_node_id node);

/* Those of these hosts that the tests so far have not ruled out for the class. */
stw_area stw_likely_hosts(stw_mover *mover, const stw_class *class, const uint64_t *among);
