/* DefaultPreemption: the pods of lower priority that would make way for one that fits nowhere. */
#pragma once

#include "kernel/scheduler/scheduler.h"

/* The node, or STW_NONE. `victims` is set to its victims, which are still on it. Call it when the pod has no
 * candidates. */
stw_node_id stw_find_preemption(stw_scheduler *scheduler, stw_pod_id pod, stw_pod_ids *victims);

/* Whether the pod is never a victim, since that would restart its gang. */
static inline bool stw_is_spared(const stw_gangs *gangs, const stw_simulation *sim, stw_pod_id pod)
{
    return stw_gang_of(gangs, pod) && !stw_class_of(sim->snapshot, pod)->is_expendable;
}
