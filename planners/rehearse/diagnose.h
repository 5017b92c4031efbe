/* Why the nodes refuse a pod, as the simulated scheduler sees it. */
#pragma once

#include "kernel/scheduler/queue.h"
#include "kernel/scheduler/scheduler.h"
#include "planners/reasons/diagnosis.h"

/* As stw_diagnose, but a node may also refuse the pod for the sake of those that are nominated for it. */
stw_diagnosis stw_diagnose_with_nominees(stw_scheduler *scheduler, stw_pod_id pod, stw_survey *survey);

/* Why the queue has landed none of this squad, as "gang ... is 1 pod short of ...". Null if its gang is whole. */
const char *stw_why_gang_waits(stw_arena *arena, const stw_queue *queue, const stw_squad *squad);
