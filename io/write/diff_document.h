#pragma once

#include "io/write/document.h"
#include "planners/documents/diff.h"

void stw_write_diff(stw_document *document, const stw_diff *diff);
