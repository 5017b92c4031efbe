/* What the report's scripts draw. Its shape is private to the page. */
#pragma once

#include "io/write/emitter.h"
#include "io/write/text/page.h"
#include "planners/documents/overview.h"

void stw_emit_report(stw_emitter *emitter, const stw_page *page, const stw_overview *overview);
