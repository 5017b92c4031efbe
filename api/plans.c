#include "api/plans.h"

#include "api/pages.h"
#include "io/write/metrics.h"
#include "io/write/plan_document.h"
#include "io/write/script/script.h"
#include "planners/answers/answers.h"
#include "planners/answers/procedure.h"
#include "planners/answers/questions.h"
#include "planners/explain/blockers.h"
#include "planners/savings/lift.h"

stw_plan *stw_plan_for(stw_request *request)
{
    stw_plan *plan = stw_make_plan(request->arena, request->state, &request->policy);

    plan->blockers = stw_find_blockers(request->arena, plan);
    return plan;
}

void stw_price_for_people(stw_request *request, stw_plan *plan)
{
    if (request->settings->format == STW_TEXT || request->settings->format == STW_HTML)
        stw_price_blockers(request->arena, request->state, &request->policy, plan);
}

static const char *question_of_drain(stw_arena *arena, const stw_policy *policy)
{
    const char *nodes = policy->selector      ? stw_format(arena, "the nodes with %s", policy->selector)
                        : policy->nodes.count ? stw_join_texts(arena, &policy->nodes)
                                              : "the nodes";

    if (policy->each)
        return stw_format(arena, "which of %s can be drained, each alone", nodes);
    return stw_format(arena, "can %s be drained%s%s", nodes, policy->nodes.count == 1 ? "" : " together",
                      policy->replace ? ", with new nodes as needed" : "");
}

static const char *question_of(const stw_request *request, const stw_plan *plan)
{
    if (plan->is_drain)
        return stw_format(request->arena, "Drain at %s: %s?", stw_format_time(plan->now).text,
                          question_of_drain(request->arena, &request->policy));
    return stw_format(request->arena, "Plan at %s: which nodes are needed, and which can go%s?",
                      stw_format_time(plan->now).text, request->policy.consolidate ? ", with --consolidate" : "");
}

static void show(const stw_request *request, const stw_plan *plan)
{
    stw_page page = stw_start_page(request, question_of(request, plan));
    const stw_overview *overview =
        stw_make_overview(request->arena, plan, page.style.is_for_html ? STW_WITH_MAP : STW_WITH_CAUSES);

    (plan->is_drain ? stw_show_drain : stw_show_plan)(&page, overview);
    stw_finish_report(request, &page, &plan->warnings, overview);
}

void stw_present_plan(stw_request *request, const stw_plan *plan)
{
    stw_document *document = stw_data_document(request);

    if (document)
        (plan->is_drain ? stw_write_drain : stw_write_plan)(document, plan);
    else if (request->settings->format == STW_SCRIPT)
        stw_write_script(request->output, stw_make_procedure(request->arena, plan), &request->policy);
    else if (request->settings->format == STW_PROMETHEUS)
        stw_write_plan_metrics(request->output, stw_make_overview(request->arena, plan, STW_FIGURES_ONLY));
    else
        show(request, plan);
}
