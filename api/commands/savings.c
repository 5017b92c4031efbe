#include "planners/savings/savings.h"
#include "api/commands.h"
#include "api/pages.h"
#include "io/write/metrics.h"
#include "io/write/savings_document.h"

bool stw_savings_command(stw_request *request)
{
    stw_prepare_without(request, STW_RESIZING);
    stw_add_provisioned_pods(request);

    stw_savings *savings =
        stw_make_savings(request->arena, request->state, &request->policy, &request->settings->requests);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &savings->warnings);
    if (document) {
        stw_write_savings(document, savings);
    } else if (request->settings->format == STW_PROMETHEUS) {
        stw_write_savings_metrics(request->output, savings);
    } else {
        stw_page page =
            stw_start_page(request, stw_format(request->arena, "Savings at %s: what can we save, and by which changes?",
                                               stw_format_time(savings->now).text));

        stw_show_savings(&page, savings);
        stw_finish_page(request, &page, &savings->warnings);
    }
    return true;
}
