/* A session's life, its flags and its objects. */
#include "api/session.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/discovery.h"
#include "api/flags.h"
#include "api/processors.h"
#include "io/read/prices.h"
#include "io/write/text/printable.h"
#include "kernel/base/parallel.h"
#include "planners/reasons/gaps.h"
#include "planners/reasons/warnings.h"

const char *stw_version(void)
{
    return STW_VERSION;
}

typedef struct {
    stw_session *session;
    const stw_failure *failure;
} error_call;

/* A message may quote the input, and is likely to be shown on a terminal. */
static void keep_error(void *context)
{
    const error_call *call = context;
    stw_session *session = call->session;

    stw_arena_release(&session->answer_arena);
    snprintf(session->error, sizeof session->error, "%s",
             stw_printable(&session->answer_arena, call->failure->message));
}

static stw_status out_of_memory(stw_session *session)
{
    snprintf(session->error, sizeof session->error, "out of memory");
    return STW_OUT_OF_MEMORY;
}

stw_status stw_guard(stw_session *session, void (*work)(void *context), void *context)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return out_of_memory(session);

    locale_t hosts = uselocale(plain);
    stw_failure failure, second_failure;
    bool done = stw_try_with_team(&failure, work, context);

    uselocale(hosts);
    freelocale(plain);
    session->error[0] = '\0';
    if (done)
        return STW_OK;
    if (failure.out_of_memory || !stw_try(&second_failure, keep_error, &(error_call){session, &failure}))
        return out_of_memory(session);
    return STW_ERROR;
}

static void set_up(void *context)
{
    stw_session *session = context;

    session->state.interner = stw_interner_create();
    session->reader.state = &session->state;
    session->reader.takes_machines = true; /* until the command is known */
    stw_preset_flags(&session->arena, &session->settings);
}

stw_session *stw_create(void)
{
    stw_session *session = calloc(1, sizeof *session);

    if (!session)
        return NULL;
    session->processors = stw_available_processors();
    if (stw_guard(session, set_up, session) != STW_OK) {
        stw_destroy(session);
        return NULL;
    }
    return session;
}

void stw_destroy(stw_session *session)
{
    if (!session)
        return;
    stw_arena_release(&session->answer_arena);
    stw_cluster_release(&session->cluster);
    stw_state_release(&session->state);
    if (session->state.interner)
        stw_interner_destroy(session->state.interner);
    stw_arena_release(&session->arena);
    free(session);
}

const char *stw_error(const stw_session *session)
{
    return session->error;
}

typedef struct {
    stw_session *session;
    const char *flag, *value;
} set_call;

static void set(void *context)
{
    const set_call *call = context;
    stw_session *session = call->session;

    stw_arena_release(&session->answer_arena);

    stw_flag flag = stw_flag_named(&session->answer_arena, call->flag);

    stw_set_flag(&session->arena, &session->settings, &flag, call->value);
}

stw_status stw_set(stw_session *session, const char *flag, const char *value)
{
    return stw_guard(session, set, &(set_call){session, flag, value});
}

void stw_listen_for_metrics(stw_session *session, stw_metrics_listener *listener, void *context)
{
    session->listener = listener;
    session->listener_context = context;
}

static int thread_count(const stw_session *session)
{
    int asked = session->settings.policy.threads;

    return asked ? asked : session->processors;
}

static void check_whole(const stw_session *session)
{
    if (session->holds_part_of_an_input)
        stw_fail("an earlier input failed and this session holds part of it; start a new session");
}

void stw_start_input(stw_session *session)
{
    check_whole(session);
    session->reader.threads = thread_count(session);
    session->holds_part_of_an_input = true;
    session->read_ms -= stw_milliseconds();
}

void stw_finish_input(stw_session *session)
{
    session->read_ms += stw_milliseconds();
    session->holds_part_of_an_input = false;
}

typedef struct {
    stw_session *session;
    const char *path; /* or else the bytes */
    const void *bytes;
    size_t size;
} feed_call;

static void feed(void *context)
{
    const feed_call *call = context;

    stw_start_input(call->session);
    if (call->path)
        stw_read_path(&call->session->reader, call->path);
    else
        stw_read_bytes(&call->session->reader, call->bytes, call->size, "the bytes");
    stw_finish_input(call->session);
}

stw_status stw_feed_file(stw_session *session, const char *path)
{
    return stw_guard(session, feed, &(feed_call){.session = session, .path = path});
}

stw_status stw_feed_bytes(stw_session *session, const void *bytes, size_t size)
{
    return stw_guard(session, feed, &(feed_call){.session = session, .bytes = bytes, .size = size});
}

stw_policy stw_settle_policy(stw_arena *arena, const stw_session *session)
{
    stw_policy policy = session->settings.policy;

    policy.threads = thread_count(session);
    if (session->settings.prices_path)
        stw_read_prices(arena, session->settings.prices_path, session->settings.price_column, &policy);
    return policy;
}

typedef struct {
    const stw_command *command;
    const stw_reader *reader;
    const stw_cluster *cluster;
    stw_request *request;
    bool yes;
} answer_call;

static void warn_of_the_input(const answer_call *call)
{
    stw_request *request = call->request;
    const stw_reader *reader = call->reader;

    if (reader->foreign_files)
        STW_PUSH(request->arena, request->warnings,
                 stw_word_warning(request->arena, reader->foreign_files, reader->first_foreign_file.text, "file",
                                  "with no Kubernetes objects", "passed over"));
    if (call->command->reads_machines)
        return;
    if (reader->machines.count && !stw_state_count(request->state, STW_INSTANCE_TYPES))
        STW_PUSH(request->arena, request->warnings, "A listing of machines is passed over: only catalog reads one.");
    if (call->command->sections & STW_OUTPUT_FLAGS) /* the others only write the input anew */
        stw_warn_of_missing_pods(request->arena, request->state, &request->warnings);
}

static void add_the_cluster(const answer_call *call)
{
    stw_request *request = call->request;

    request->live.interner = request->state->interner;
    stw_state_merge(&request->live, request->state);
    stw_merge_cluster(call->cluster, &request->live, request->arena, &request->warnings);
    request->state = &request->live;
}

static void answer(void *context)
{
    answer_call *call = context;
    stw_request *request = call->request;

    if (!call->command->compares_plans) {
        if (call->cluster->poll)
            add_the_cluster(call);
        warn_of_the_input(call);
        stw_discover(request->arena, request->state, request->settings, &request->policy, &request->warnings);
    }
    call->yes = call->command->answer(request);
    stw_output_flush(request->output);
}

bool stw_ask(stw_session *session, const stw_question *question)
{
    const stw_settings *settings = &session->settings;

    check_whole(session);
    stw_check_pages(&session->reader);

    stw_request request = {
        .arena = &session->answer_arena,
        .settings = settings,
        .subject = question->subject,
        .plans = question->plans,
        .vigil = question->vigil,
        .output = stw_output_create(&session->answer_arena, question->sink, question->context),
        .colored = settings->color == STW_COLOR_AUTO ? question->to_terminal : settings->color == STW_COLOR_ALWAYS,
        .policy = question->policy,
        .state = &session->state,
        .machines = &session->reader.machines,
        .stats.read_ms = session->read_ms,
        .planning_since = stw_milliseconds(),
    };

    answer_call call = {question->command, &session->reader, &session->cluster, .request = &request};
    stw_failure failure;
    bool done = stw_try(&failure, answer, &call);

    stw_state_release(&request.live);
    stw_state_release(&request.supposed);
    stw_state_release(&request.added);
    stw_state_release(&request.rehearsed);
    if (!done)
        stw_fail_again(&failure);
    return call.yes;
}
