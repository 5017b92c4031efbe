/* The Fit document. */
#pragma once

#include "io/write/document.h"
#include "planners/documents/fit.h"

void stw_write_fit(stw_document *document, const stw_fit *fit);
