/* The Plan and Drain documents. */
#pragma once

#include "io/write/document.h"
#include "planners/documents/plan.h"

void stw_write_plan(stw_document *document, const stw_plan *plan);
void stw_write_drain(stw_document *document, const stw_plan *drain);
