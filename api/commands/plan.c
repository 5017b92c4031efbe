#include "api/commands.h"
#include "api/plans.h"
#include "planners/answers/changes.h"

/* A plan is of the release's end. This plays the way there, on its new nodes, and warns of each workload that stalls on
 * it. */
static bool warn_of_stalls(stw_request *request, const stw_plan *plan)
{
    request->rehearsed.interner = request->given->interner;
    stw_state_merge(&request->rehearsed, request->given);

    const stw_rollout *rollout =
        stw_make_planned_rollout(request->arena, &request->rehearsed, &request->policy, &request->added, plan);

    STW_EACH (each, rollout->workloads)
        if (each->cause)
            STW_PUSH(request->arena, request->warnings,
                     stw_format(request->arena, "the rollout of %s %s stalls: %s; see stowage rollout", each->name.kind,
                                each->name.key, each->cause));
    return !rollout->ok;
}

static bool supposes_only_a_release(const stw_settings *settings)
{
    return settings->add.count && !settings->scale.count && !settings->requests.count && !settings->taint.count &&
           !settings->lose.count;
}

static unsigned conditions_met(const stw_plan *plan, bool stalls)
{
    bool leaves_a_pod = stalls || plan->unschedulable.count > 0 || stw_strands_a_pod(&plan->rehearsal);

    return (unsigned)leaves_a_pod << STW_ANY_UNSCHEDULABLE | (unsigned)(plan->scale_up.count > 0) << STW_ANY_SCALE_UP |
           (unsigned)(plan->evictions.count > 0) << STW_ANY_EVICTIONS |
           (unsigned)(plan->warnings.count > 0) << STW_ANY_WARNINGS;
}

bool stw_plan_command(stw_request *request)
{
    stw_prepare_for_plan(request);

    stw_plan *plan = stw_plan_for(request);
    bool stalls =
        !plan->unschedulable.count && supposes_only_a_release(request->settings) && warn_of_stalls(request, plan);

    stw_price_for_people(request, plan);
    stw_conclude(request, &plan->warnings);
    stw_present_plan(request, plan);
    return !(conditions_met(plan, stalls) & request->settings->fail_on);
}
