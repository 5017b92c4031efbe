/* The value of an expression. Errors and doubts are values too, which pass upwards until logic has no need of them. */
#pragma once

#include "kernel/cel/tree.h"

/* The result may point into the run's scratch memory, and means nothing if the run has halted. */
stw_cel_value stw_cel_evaluate(stw_cel_run *run, const stw_cel_node *node);
