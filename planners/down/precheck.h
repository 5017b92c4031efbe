/* Rules out a drain cheaply, before any pod is moved. The hosts that it finds full are skipped in later searches
 * too. */
#pragma once

#include "planners/down/mover.h"

/* Whether each of the node's moving pods has room on some other host, with nothing else moved. If not, sets the mover's
 * `stuck`. It only reads the course. */
bool stw_passes_precheck(stw_mover *mover, stw_node_id node);

/* The first host that such a check would find for a placeable class, or STW_NONE. Its pods on any other node pass. */
stw_node_id stw_first_roomy_host(stw_mover *mover, const stw_class *class);

/* A convoy may split, so it rules nothing out. This only notes, before any pod moves, which hosts are too full for
 * those of the mover's `pods`. */
void stw_note_room_for_convoys(stw_mover *mover);

/* The hosts `among` these that earlier prechecks have not found too full for the class. */
stw_area stw_likely_hosts(stw_mover *mover, const stw_class *class, const uint64_t *among);
