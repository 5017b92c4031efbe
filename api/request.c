#include "api/request.h"

#include <time.h>

#include "api/flags.h"
#include "io/read/read.h"
#include "planners/answers/changes.h"
#include "planners/what_if/provisioning.h"
#include "planners/what_if/what_if.h"

stw_time stw_clock_time(void)
{
    return time(NULL) * STW_SECOND;
}

static void settle_now(stw_request *request)
{
    stw_time *now = &request->policy.now;

    if (*now == STW_NO_TIME && !request->live.interner)
        *now = stw_state_newest_time(request->state);
    if (*now == STW_NO_TIME || *now == STW_BY_THE_CLOCK)
        *now = stw_clock_time();
}

static const stw_state *read_manifests(stw_request *request)
{
    stw_reader reader = {.state = &request->added,
                         .threads = request->policy.threads,
                         .manifests_namespace = request->settings->release_namespace};

    request->added.interner = request->state->interner;
    STW_EACH (path, request->settings->add)
        stw_read_path(&reader, *path);
    stw_check_pages(&reader);
    return &request->added;
}

stw_state *stw_own_state(stw_request *request)
{
    if (request->state != &request->supposed) {
        request->supposed.interner = request->state->interner;
        stw_state_merge(&request->supposed, request->state);
        request->state = &request->supposed;
    }
    return &request->supposed;
}

void stw_prepare_without(stw_request *request, stw_what_if_part part)
{
    const stw_settings *settings = request->settings;
    const stw_state *added = settings->add.count ? read_manifests(request) : NULL;
    stw_what_if what_if = {.added = part == STW_ADDING ? NULL : added,
                           .scales = settings->scale,
                           .requests = part == STW_RESIZING ? (stw_texts){0} : settings->requests,
                           .taints = settings->taint,
                           .losses = part == STW_LOSING ? (stw_texts){0} : settings->lose};

    settle_now(request);
    request->played = part;
    request->given = request->state;
    request->policy.lost_selectors = settings->lose;
    stw_note_unlisted_kinds(request->state, &request->policy);
    if (stw_supposes_anything(&what_if))
        stw_suppose(request->arena, stw_own_state(request), &request->policy, &what_if, &request->warnings);
    stw_warn_of_flags(request->arena, settings, &request->warnings);
}

void stw_prepare(stw_request *request)
{
    stw_prepare_without(request, STW_NO_PART);
}

void stw_add_provisioned_pods(stw_request *request)
{
    stw_open_requests requests = stw_find_open_requests(request->arena, request->state);

    if (requests.count)
        stw_add_requested_pods(
            &(stw_api_server){request->arena, stw_own_state(request), &request->policy, &request->warnings}, &requests);
}

void stw_prepare_for_plan(stw_request *request)
{
    stw_prepare(request);
    stw_add_provisioned_pods(request);
}

stw_seats stw_prepare_for_drain(stw_request *request)
{
    stw_prepare(request);
    if (request->state == request->given)
        return (stw_seats){0};
    return stw_seat_supposed_pods(request->arena, &request->supposed, &request->policy, request->given,
                                  &request->warnings);
}

void stw_conclude(stw_request *request, stw_warnings *warnings)
{
    *warnings = stw_copy_warnings(request->arena, warnings);
    STW_EACH (warning, request->warnings)
        STW_PUSH(request->arena, *warnings, *warning);
    request->stats.writing_since = stw_milliseconds();
    request->stats.plan_ms = request->stats.writing_since - request->planning_since;
}

stw_document *stw_data_document(stw_request *request)
{
    stw_output_format format = request->settings->format;

    if (format != STW_JSON && format != STW_MSGPACK)
        return NULL;

    stw_document *document = STW_NEW(request->arena, stw_document, 1);

    document->emitter.encoding = format == STW_JSON ? &stw_json_encoding : &stw_msgpack_encoding;
    document->emitter.output = request->output;
    document->emitter.threads = request->policy.threads;
    document->stats = request->settings->stats ? &request->stats : NULL;
    document->shares_reasons = request->settings->share_reasons;
    document->scratch = request->arena;
    return document;
}
