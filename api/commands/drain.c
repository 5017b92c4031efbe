#include "api/commands.h"
#include "api/plans.h"
#include "planners/answers/answers.h"
#include "planners/explain/blockers.h"

void stw_check_drain(const stw_settings *settings)
{
    const stw_policy *policy = &settings->policy;

    if (!policy->each && !policy->nodes.count && !policy->selector)
        stw_fail("drain needs --each, --node NAME or -l SELECTOR");
    if (policy->nodes.count && policy->selector)
        stw_fail("drain takes --node or -l, not both");
}

bool stw_drain_command(stw_request *request)
{
    stw_seats seated = stw_prepare_for_drain(request);
    stw_plan *drain = stw_make_drain(request->arena, request->state, &request->policy);

    drain->seated = seated;
    if (request->settings->format == STW_TEXT || request->settings->format == STW_HTML)
        drain->blockers = stw_find_blockers(request->arena, drain);
    stw_conclude(request, &drain->warnings);
    stw_present_plan(request, drain);
    return drain->each || (!drain->unremovable.count && !stw_strands_a_pod(&drain->rehearsal));
}
