/* Giving a workload's pods other requests, where they run. */
#pragma once

#include "planners/admission/quotas.h"
#include "planners/what_if/reference.h"
#include "planners/what_if/requests.h"

/* Start with the server and the ledger. */
typedef struct {
    const stw_api_server *server;
    stw_ledger *ledger;
    stw_resized resized;
    stw_pod_list grown; /* those on a node that ask for more of something */
} stw_resizer;

/* What a workload's pods are to ask. A resource that `totals` does not name stays as it is. */
typedef struct {
    const stw_container_spec *containers; /* null where they are not known */
    const stw_quantity *totals;
} stw_sizing;

/* Changes its pods and its template. Where a LimitRange or a quota would refuse the new pods, it only warns. */
void stw_resize(stw_resizer *resizer, stw_kind kind, const stw_named_workload *workload, stw_sizing sizing);

/* Call it last. The pods that have outgrown their nodes become pending. */
void stw_finish_resizing(stw_resizer *resizer);
