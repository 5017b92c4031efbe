/* What report.js draws. Its shape is private to the page. */
#pragma once

#include "io/write/emitter.h"
#include "planners/documents/overview.h"

void stw_emit_report(stw_emitter *emitter, stw_arena *scratch, const stw_overview *overview);
