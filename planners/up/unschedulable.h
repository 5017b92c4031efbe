/* Why the pods that a course leaves out have no node. */
#pragma once

#include "planners/up/group_reasons.h"

/* Lists in the plan those of the pods that are on no node, and the gangs of all. The course is left as it was. */
void stw_list_unschedulable(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan);

/* For a pod that the filters have nothing to say about. Else null. */
const stw_impasse *stw_plain_impasse(const stw_course *course, stw_pod_id pod);
