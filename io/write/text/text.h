/* Each document as a page of text. The caller then adds the footer, and writes the page. */
#pragma once

#include "io/write/document.h"
#include "io/write/text/page.h"
#include "planners/documents/capacity.h"
#include "planners/documents/diff.h"
#include "planners/documents/fit.h"
#include "planners/documents/overview.h"
#include "planners/documents/savings.h"
#include "planners/documents/schedule.h"
#include "planners/documents/verdict.h"

void stw_show_plan(stw_page *page, const stw_overview *overview);
void stw_show_drain(stw_page *page, const stw_overview *overview);
void stw_show_fit(stw_page *page, const stw_fit *fit);
void stw_show_schedule(stw_page *page, const stw_schedule *schedule);
void stw_show_explanation(stw_page *page, const stw_explanation *explanation);
void stw_show_capacity(stw_page *page, const stw_capacity *capacity);
void stw_show_verdict(stw_page *page, const stw_verdict *verdict);
void stw_show_savings(stw_page *page, const stw_savings *savings);
void stw_show_diff(stw_page *page, const stw_diff *diff);

/* The sections that say why a pod has no place. */
void stw_show_refusal_details(stw_page *page, const char *heading, const stw_refusal_details *refusal_details);

/* The warnings, and the timings unless `stats` is null. */
void stw_show_footer(stw_page *page, const stw_warnings *warnings, const stw_stats *stats);
