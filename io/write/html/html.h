/* A page as one HTML file that loads nothing else. */
#pragma once

#include "io/write/text/page.h"
#include "planners/documents/overview.h"

/* An overview with its map adds the nodes and the pods. It may be null. */
void stw_write_html(stw_output *output, const stw_page *page, const stw_overview *overview);
