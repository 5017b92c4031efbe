/* --requests: other requests for a workload's pods, as typed or as VerticalPodAutoscalers recommend. */
#pragma once

#include "planners/admission/server.h"
#include "planners/documents/overview.h"

#define STW_RECOMMENDED "recommended"

/* What has really changed. */
typedef struct {
    STW_LIST(stw_workload_name) workloads;
    size_t running_pods;
} stw_resized;

/* Each text is STW_RECOMMENDED, or KIND/NAMESPACE/NAME=RESOURCE:AMOUNT,... which overrides that. One that is malformed
 * or matches nothing is a failure. */
stw_resized stw_change_requests(const stw_api_server *server, const stw_texts *texts);
