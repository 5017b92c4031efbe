/* One of the plans of `watch`. api/watch.c says when. */
#include "api/commands.h"
#include "api/plans.h"
#include "io/read/document.h"
#include "io/read/plan_facts.h"
#include "io/write/metrics.h"
#include "io/write/plan_document.h"
#include "planners/answers/questions.h"

static void tell_listener(const stw_request *request, const stw_plan *plan)
{
    stw_collection metrics = {.arena = request->arena};
    stw_output *output = stw_output_create(request->arena, stw_collect, &metrics);

    stw_write_plan_metrics(output, stw_make_overview(request->arena, plan, STW_FIGURES_ONLY));
    stw_output_flush(output);
    request->vigil->listener(request->vigil->context, metrics.bytes.items, metrics.bytes.count);
}

/* By way of its document, so that this and `diff` cannot disagree. */
static stw_value document_of(stw_arena *arena, const stw_plan *plan)
{
    stw_collection packed = {.arena = arena};
    stw_document document = {
        {.encoding = &stw_msgpack_encoding, .output = stw_output_create(arena, stw_collect, &packed), .threads = 1},
        .shares_reasons = true,
        .scratch = arena};

    stw_write_plan(&document, plan);
    stw_output_flush(document.emitter.output);
    return stw_read_document_bytes(arena, packed.bytes.items, packed.bytes.count, "the plan");
}

static bool is_news(const stw_request *request, const stw_plan *plan)
{
    stw_vigil *vigil = request->vigil;
    stw_value document = document_of(request->arena, plan);

    if (vigil->has_printed) {
        stw_facts facts = stw_facts_of_plan(request->arena, document);

        if (!stw_compare_facts(request->arena, &vigil->facts, &facts).list.count)
            return false;
    }
    stw_arena_release(&vigil->arena);
    vigil->facts = stw_facts_of_plan(&vigil->arena, document);
    return true;
}

bool stw_watch_command(stw_request *request)
{
    stw_output_format format = request->settings->format;

    stw_prepare_for_plan(request);

    stw_plan *plan = stw_plan_for(request);

    stw_price_for_people(request, plan);
    stw_conclude(request, &plan->warnings);
    if (request->vigil->listener)
        tell_listener(request, plan);
    if (request->settings->changes_only && !is_news(request, plan))
        return true;
    if (request->vigil->has_printed && format == STW_TEXT)
        stw_put_char(request->output, '\n');
    stw_present_plan(request, plan);
    if (format == STW_PROMETHEUS)
        stw_put_text(request->output, "# EOF\n");
    request->vigil->has_printed = true;
    return true;
}
