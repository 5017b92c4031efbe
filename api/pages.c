#include "api/pages.h"

#include "io/write/html/html.h"
#include "planners/answers/questions.h"

stw_page stw_start_page(const stw_request *request)
{
    return (stw_page){.arena = request->arena,
                      .style = {.colour = request->colored, .verbose = request->settings->verbose}};
}

void stw_finish_page(const stw_request *request, stw_page *page, const stw_warnings *warnings)
{
    stw_show_footer(page, warnings, request->settings->stats ? &request->stats : NULL);
    stw_write_page(request->output, page);
}

void stw_present_plan(const stw_request *request, const stw_plan *plan)
{
    bool as_html = request->settings->format == STW_HTML;
    const stw_overview *overview = stw_make_overview(request->arena, plan, as_html);
    stw_page page = stw_start_page(request);

    if (as_html) {
        stw_write_html(request->output, overview);
        return;
    }
    if (plan->is_drain)
        stw_show_drain(&page, overview);
    else
        stw_show_plan(&page, overview);
    stw_finish_page(request, &page, &plan->warnings);
}
