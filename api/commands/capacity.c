#include <unistd.h>

#include "api/commands.h"
#include "api/pages.h"
#include "io/read/read.h"
#include "io/write/explanation_document.h"
#include "planners/answers/questions.h"
#include "planners/reasons/not_found.h"
#include "planners/what_if/reference.h"

void stw_check_capacity(const stw_settings *settings)
{
    if (!settings->pod_path)
        stw_fail("capacity needs --pod FILE, or --pod KIND/NAMESPACE/NAME");
}

/* Whether --pod names an object of the cluster. A file of that name comes first. */
static bool is_reference(const char *text)
{
    const char *slash = strchr(text, '/');
    stw_kind kind = stw_kind_spelt(text);

    return slash && strchr(slash + 1, '/') && (kind == STW_PODS || stw_is_workload_kind(kind)) &&
           access(text, F_OK) != 0;
}

static void copy_original(stw_request *request, const char *reference)
{
    stw_kind kind = stw_kind_spelt(reference);
    stw_str key = stw_intern_text(request->state->interner, strchr(reference, '/') + 1);
    const void *row = stw_state_find(request->state, kind, key);

    if (!row)
        stw_fail_not_found(request->arena, "--pod", request->state, kind, key);
    stw_state_put(&request->added, kind, row);
}

bool stw_capacity_command(stw_request *request)
{
    stw_prepare(request);

    stw_state *state = stw_own_state(request);
    stw_reader reader = {.state = &request->added,
                         .threads = request->policy.threads,
                         .manifests_namespace = request->settings->release_namespace};

    stw_state_release(&request->added); /* what --add read is in the state by now */
    request->added.interner = state->interner;
    if (is_reference(request->settings->pod_path))
        copy_original(request, request->settings->pod_path);
    else
        stw_read_path(&reader, request->settings->pod_path);

    stw_capacity *capacity = stw_make_capacity(request->arena, state, &request->policy, &request->added);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &capacity->warnings);
    if (document) {
        stw_write_capacity(document, capacity);
    } else {
        stw_page page = stw_start_page(request, "How many more fit, with no node added?");

        stw_show_capacity(&page, capacity);
        stw_finish_page(request, &page, &capacity->warnings);
    }
    return true;
}
