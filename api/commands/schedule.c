#include "api/commands.h"
#include "api/pages.h"
#include "io/write/plan_document.h"
#include "planners/answers/answers.h"

bool stw_schedule_command(stw_request *request)
{
    stw_prepare(request);

    stw_schedule *schedule = stw_make_schedule(request->arena, request->state, &request->policy);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &schedule->warnings);
    if (document) {
        stw_write_schedule(document, schedule);
    } else {
        stw_page page = stw_start_page(request, "What would kube-scheduler do, with no node added or removed?");

        stw_show_schedule(&page, schedule);
        stw_finish_page(request, &page, &schedule->warnings);
    }
    return true;
}
