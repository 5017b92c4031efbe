/* The sections about the nodes that stay, which a plan and a drain share. One with nothing to say is left out. */
#pragma once

#include "io/write/text/page.h"
#include "planners/documents/overview.h"

void stw_show_blockers(stw_page *page, const stw_overview *overview);

/* By cause. A drain that keeps only a few lists each. */
void stw_show_kept_nodes(stw_page *page, const stw_overview *overview);
