/* Answers for people: -o text and -o html. */
#pragma once

#include "api/request.h"
#include "io/write/text/text.h"

stw_page stw_start_page(const stw_request *request);

/* Adds the warnings and any timings, and writes the page. */
void stw_finish_page(const stw_request *request, stw_page *page, const stw_warnings *warnings);

/* Writes a plan or a drain, as text or as HTML. */
void stw_present_plan(const stw_request *request, const stw_plan *plan);
