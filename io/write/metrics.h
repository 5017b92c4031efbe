/* Answers in Prometheus' text format. No label names a pod, a node or a workload, so the series stay few. */
#pragma once

#include "io/write/output.h"
#include "planners/documents/overview.h"
#include "planners/documents/savings.h"
#include "planners/documents/survival.h"

void stw_write_plan_metrics(stw_output *output, const stw_overview *overview);
void stw_write_savings_metrics(stw_output *output, const stw_savings *savings);
void stw_write_survival_metrics(stw_output *output, const stw_survival *survival);
