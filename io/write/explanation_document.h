/* The Explanation and Capacity documents. */
#pragma once

#include "io/write/document.h"
#include "planners/documents/capacity.h"

void stw_write_explanation(stw_document *document, const stw_explanation *explanation);
void stw_write_capacity(stw_document *document, const stw_capacity *capacity);
