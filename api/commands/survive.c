#include "api/commands.h"
#include "api/pages.h"
#include "io/write/change_documents.h"
#include "io/write/metrics.h"
#include "io/write/text/change_text.h"
#include "planners/answers/changes.h"

void stw_check_survive(const stw_settings *settings)
{
    if (!settings->lose.count == !settings->policy.each_of)
        stw_fail("survive needs either --lose SELECTOR or --each zone|node|LABEL");
}

static const char *question_of(const stw_request *request)
{
    if (request->policy.each_of)
        return stw_format(request->arena, "Do the workloads survive the loss of any one %s?", request->policy.each_of);
    return stw_format(request->arena, "Do the workloads survive the loss of the nodes with %s?",
                      stw_join_texts(request->arena, &request->settings->lose));
}

bool stw_survive_command(stw_request *request)
{
    stw_prepare_without(request, STW_LOSING);

    stw_survival *survival =
        stw_make_survival(request->arena, stw_own_state(request), &request->policy, &request->settings->lose);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &survival->warnings);
    if (document) {
        stw_write_survival(request->arena, document, survival);
    } else if (request->settings->format == STW_PROMETHEUS) {
        stw_write_survival_metrics(request->output, survival);
    } else {
        stw_page page = stw_start_page(request, question_of(request));

        stw_show_survival(&page, survival);
        stw_finish_page(request, &page, &survival->warnings);
    }
    return survival->ok;
}
