#include "api/commands.h"
#include "api/pages.h"
#include "io/write/explanation_document.h"
#include "planners/answers/questions.h"
#include "planners/what_if/reference.h"

static stw_kind read_subject(const char *subject, const char **name)
{
    const char *slash = strchr(subject, '/');
    stw_kind kind = stw_kind_spelt(subject);

    if (!slash || kind == STW_KIND_COUNT)
        stw_fail("explain needs pod/NAMESPACE/NAME or node/NAME, or a workload such as deployment/NAMESPACE/NAME, not "
                 "\"%s\"",
                 subject);
    *name = slash + 1;
    return kind;
}

bool stw_explain_command(stw_request *request)
{
    const char *name;
    stw_kind kind = read_subject(request->subject, &name);

    stw_prepare_for_plan(request);

    stw_explanation *explanation = stw_make_explanation(request->arena, request->state, &request->policy, kind, name);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &explanation->warnings);
    if (document) {
        stw_write_explanation(document, explanation);
    } else {
        stw_page page = stw_start_page(request, stw_format(request->arena, "What does the plan at %s do with %s?",
                                                           stw_format_time(explanation->now).text, request->subject));

        stw_show_explanation(&page, explanation);
        stw_finish_page(request, &page, &explanation->warnings);
    }
    return true;
}
