/* A plan's section on GPUs. */
#pragma once

#include "io/write/text/page.h"
#include "planners/documents/accelerators.h"

/* Shows nothing for a null one. */
void stw_show_accelerators(stw_page *page, const stw_accelerators *accelerators);
