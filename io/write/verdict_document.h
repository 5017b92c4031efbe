#pragma once

#include "io/write/document.h"
#include "planners/documents/verdict.h"

void stw_write_verdict(stw_document *document, const stw_verdict *verdict);
