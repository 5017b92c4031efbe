#include "planners/verify/verify.h"
#include "api/commands.h"
#include "api/pages.h"
#include "io/read/plan.h"
#include "io/write/text/text.h"
#include "io/write/verdict_document.h"

void stw_check_verify(const stw_settings *settings)
{
    if (!settings->plan_path)
        stw_fail("verify needs --plan FILE");
}

bool stw_verify_command(stw_request *request)
{
    const stw_plan *plan = stw_read_plan(request->arena, request->state->interner, request->settings->plan_path);

    if (request->policy.now == STW_NO_TIME)
        request->policy.now = plan->now;
    if (plan->is_drain)
        stw_prepare_for_drain(request);
    else
        stw_prepare_for_plan(request);

    stw_verdict *verdict = stw_verify(request->arena, request->state, &request->policy, plan);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &verdict->warnings);
    if (document) {
        stw_write_verdict(document, verdict);
    } else {
        stw_page page = stw_start_page(
            request,
            stw_format(request->arena, "Can %s be carried out?",
                       strcmp(request->settings->plan_path, "-") == 0 ? "the document" : request->settings->plan_path));

        stw_show_verdict(&page, verdict);
        stw_finish_page(request, &page, &verdict->warnings);
    }
    return !verdict->violations.count && !stw_strands_a_pod(&verdict->rehearsal);
}
