/* The what-ifs that change workloads: --add and --scale. */
#pragma once

#include "planners/what_if/admission.h"

/* Applies manifests. A workload that exists is replaced, pods and all. */
void stw_apply_manifests(const stw_api_server *server, const stw_state *manifests);

/* Applies all but the pods and the workloads. */
void stw_apply_other_objects(const stw_api_server *server, const stw_state *manifests);

/* `text` is KIND/NAMESPACE/NAME=N. */
void stw_scale_workload(const stw_api_server *server, const char *text);
