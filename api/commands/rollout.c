#include "api/commands.h"
#include "api/pages.h"
#include "io/write/change_documents.h"
#include "io/write/text/change_text.h"
#include "planners/answers/changes.h"

void stw_check_rollout(const stw_settings *settings)
{
    if (!settings->add.count)
        stw_fail("rollout needs --add FILE");
}

bool stw_rollout_command(stw_request *request)
{
    stw_prepare_without(request, STW_ADDING);

    stw_rollout *rollout = stw_make_rollout(request->arena, stw_own_state(request), &request->policy, &request->added);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &rollout->warnings);
    if (document) {
        stw_write_rollout(request->arena, document, rollout);
    } else {
        stw_page page = stw_start_page(request, stw_format(request->arena, "Does the release of %s finish?",
                                                           stw_join_texts(request->arena, &request->settings->add)));

        stw_show_rollout(&page, rollout);
        stw_finish_page(request, &page, &rollout->warnings);
    }
    return rollout->ok;
}
