#pragma once

#include "io/write/document.h"
#include "planners/documents/savings.h"

void stw_write_savings(stw_document *document, const stw_savings *savings);
