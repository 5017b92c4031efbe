/* A plan's first section: the verdict and the totals. */
#pragma once

#include "io/write/text/page.h"
#include "planners/documents/overview.h"

void stw_show_plan_outcome(stw_page *page, const stw_overview *overview);
