#include "api/commands.h"
#include "api/pages.h"
#include "io/write/explanation_document.h"

#include "planners/answers/questions.h"

/* The kinds as kubectl spells them. */
static stw_kind read_subject(const char *subject, const char **name)
{
    static const struct {
        const char *prefix;
        stw_kind kind;
    } spellings[] = {{"pod/", STW_PODS},   {"pods/", STW_PODS},   {"po/", STW_PODS},
                     {"node/", STW_NODES}, {"nodes/", STW_NODES}, {"no/", STW_NODES}};

    for (size_t index = 0; index < STW_COUNT_OF(spellings); index++) {
        if (!stw_starts_with(subject, spellings[index].prefix))
            continue;
        *name = subject + strlen(spellings[index].prefix);
        return spellings[index].kind;
    }
    stw_fail("explain needs pod/NAMESPACE/NAME or node/NAME, not \"%s\"", subject);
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
        stw_page page = stw_start_page(request);

        stw_show_explanation(&page, explanation);
        stw_finish_page(request, &page, &explanation->warnings);
    }
    return true;
}
