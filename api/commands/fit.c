#include "api/commands.h"
#include "api/pages.h"
#include "io/write/fit_document.h"
#include "planners/answers/answers.h"

bool stw_fit_command(stw_request *request)
{
    stw_prepare(request);

    stw_fit *fit = stw_make_fit(request->arena, request->state, &request->policy);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &fit->warnings);
    if (document) {
        stw_write_fit(document, fit);
    } else {
        stw_page page = stw_start_page(request, "Which nodes take the pending pods now?");

        stw_show_fit(&page, fit);
        stw_finish_page(request, &page, &fit->warnings);
    }
    return true;
}
