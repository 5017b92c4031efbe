/* A plan or a drain as one HTML file that loads nothing else. */
#pragma once

#include "io/write/output.h"
#include "planners/documents/overview.h"

void stw_write_html(stw_output *output, const stw_overview *overview);
