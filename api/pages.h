/* Answers for people: -o text and -o html. */
#pragma once

#include "api/request.h"
#include "io/write/text/text.h"

/* The question is what was asked, as a sentence. */
stw_page stw_start_page(const stw_request *request, const char *question);

/* Adds the warnings and any timings, and writes the page. In HTML an overview, which may be null, gives it a map. */
void stw_finish_report(const stw_request *request, stw_page *page, const stw_warnings *warnings,
                       const stw_overview *overview);

static inline void stw_finish_page(const stw_request *request, stw_page *page, const stw_warnings *warnings)
{
    stw_finish_report(request, page, warnings, NULL);
}

/* "a, b, c" */
const char *stw_join_texts(stw_arena *arena, const stw_texts *texts);
