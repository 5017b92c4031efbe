/* stw_parse_arguments and stw_execute: a whole command line, answered to a console. */
#include <unistd.h>

#include "api/help.h"
#include "api/watch.h"

typedef struct {
    stw_session *session;
    size_t count;
    const char *const *words;
} parse_call;

static void parse(void *context)
{
    const parse_call *call = context;
    stw_session *session = call->session;

    session->invocation = (stw_invocation){.wish = STW_NOTHING_ASKED};
    session->invocation =
        stw_parse_words(&session->arena, &session->settings, call->count, call->words, !session->cluster.poll);
}

stw_status stw_parse_arguments(stw_session *session, int count, const char *const *words, const char **command)
{
    const stw_invocation *invocation = &session->invocation;
    stw_status status = stw_guard(session, parse, &(parse_call){session, (size_t)STW_MAX(count, 0), words});

    if (status == STW_OK && invocation->wish == STW_ANSWER_ASKED)
        *command = invocation->command->name;
    else if (status == STW_OK)
        *command = invocation->wish == STW_HELP_ASKED ? "help" : "version";
    return status;
}

typedef struct {
    stw_session *session;
    const stw_console *console;
    uint64_t bytes_read;
    bool yes;
} execute_call;

static void write_to_console(void *context, const char *bytes, size_t size)
{
    const stw_console *console = ((const execute_call *)context)->console;

    if (!console->write(console->context, bytes, size))
        stw_fail("cannot write the output");
}

static void report_progress(void *context, size_t bytes)
{
    execute_call *call = context;

    call->bytes_read += bytes;
    if (call->console->progress && !call->console->progress(call->console->context, call->bytes_read))
        stw_fail("reading was stopped");
}

/* The console hears nothing before the first bytes, since the poller may be waiting for a login. */
static void list_cluster(execute_call *call)
{
    stw_cluster *cluster = &call->session->cluster;

    for (uint64_t told = 0; !stw_poll_cluster(cluster, STW_LONGEST_NAP_MS); told = cluster->bytes_read)
        if (cluster->bytes_read > told)
            report_progress(call, cluster->bytes_read - told);
}

static void describe(execute_call *call)
{
    stw_session *session = call->session;
    stw_output *output = stw_output_create(&session->answer_arena, write_to_console, call);

    if (session->invocation.wish == STW_HELP_ASKED)
        stw_write_help(&session->answer_arena, output, session->invocation.command);
    else
        stw_print(output, "stowage %s\n", stw_version());
    stw_output_flush(output);
}

static void answer(execute_call *call)
{
    stw_session *session = call->session;
    const stw_invocation *invocation = &session->invocation;
    stw_question question = {
        .command = invocation->command,
        .subject = invocation->subject,
        .policy = stw_settle_policy(&session->arena, session),
        .sink = write_to_console,
        .context = call,
        .to_terminal = call->console->is_terminal,
    };

    if (question.to_terminal && (question.command->is_binary || session->settings.format == STW_MSGPACK))
        stw_fail("this output is binary: send it to a file or a pipe, not to a terminal");
    if (invocation->implies_input && isatty(STDIN_FILENO))
        stw_fail("there is no input: name a file, or pipe in kubectl's -o json");
    if (question.command->compares_plans) {
        question.plans = invocation->inputs;
        call->yes = stw_ask(session, &question);
        return;
    }
    session->reader.takes_machines = question.command->reads_machines;
    if (question.command->watches) {
        session->reader.machines = (stw_machines){0}; /* it releases the state that holds them */
        stw_watch(session, &question, call->console);
        return;
    }
    session->reader.on_progress = report_progress;
    session->reader.context = call;
    STW_EACH (path, invocation->inputs) {
        stw_start_input(session);
        stw_read_path(&session->reader, *path);
        stw_finish_input(session);
    }
    if (session->cluster.poll)
        list_cluster(call);
    call->yes = stw_ask(session, &question);
}

static void execute(void *context)
{
    execute_call *call = context;

    stw_arena_release(&call->session->answer_arena);
    if (call->session->invocation.wish == STW_NOTHING_ASKED)
        stw_fail("stw_parse_arguments has found no command");
    if (call->session->invocation.wish == STW_ANSWER_ASKED)
        answer(call);
    else
        describe(call);
}

stw_status stw_execute(stw_session *session, const stw_console *console)
{
    execute_call call = {session, console, .yes = true};
    stw_status status = stw_guard(session, execute, &call);

    session->reader.on_progress = NULL;
    return status == STW_OK && !call.yes ? STW_NO : status;
}
