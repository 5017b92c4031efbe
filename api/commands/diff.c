#include "api/commands.h"
#include "api/pages.h"
#include "io/read/document.h"
#include "io/read/plan_facts.h"
#include "io/write/diff_document.h"

bool stw_diff_command(stw_request *request)
{
    const char *const *paths = request->plans.items;

    if (request->plans.count != 2)
        stw_fail("diff needs OLD NEW: two plans, as stowage plan -o json writes them");

    stw_facts before = stw_facts_of_plan(request->arena, stw_read_document(request->arena, paths[0]));
    stw_facts after = stw_facts_of_plan(request->arena, stw_read_document(request->arena, paths[1]));
    stw_diff diff = stw_compare_facts(request->arena, &before, &after);
    stw_document *document = stw_data_document(request);

    if (stw_has_what_ifs(request->settings))
        STW_PUSH(request->arena, request->warnings,
                 "diff compares the plans as they are, so a what-if changes nothing");
    stw_conclude(request, &diff.warnings);
    if (document) {
        stw_write_diff(document, &diff);
    } else {
        stw_page page = stw_start_page(
            request, stw_format(request->arena, "Has anything changed from %s to %s?", paths[0], paths[1]));

        stw_show_diff(&page, &diff);
        stw_finish_page(request, &page, &diff.warnings);
    }
    return !diff.list.count;
}
