/* The sections about nodes, which a plan and a drain share. One with nothing to say is left out. */
#pragma once

#include "io/write/text/page.h"
#include "planners/documents/overview.h"

/* Sizes and costs, before and after. */
void stw_show_groups(stw_page *page, const stw_overview *overview);
void stw_show_launches(stw_page *page, const stw_overview *overview);

/* The nodes that go: by wave, or when verbose each with its moves. */
void stw_show_removals(stw_page *page, const stw_overview *overview);

void stw_show_cautions(stw_page *page, const stw_plan *plan);

/* Only when verbose. */
void stw_show_new_nodes(stw_page *page, const stw_plan *plan);
