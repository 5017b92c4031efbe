/* stw_run: one command, answered into memory. */
#include <stdlib.h>

#include "api/session.h"

typedef struct {
    stw_session *session;
    const char *words;
    char *document;
    size_t size, capacity;
    bool yes;
} run_call;

static void collect(void *context, const char *bytes, size_t size)
{
    run_call *call = context;

    if (call->size + size > call->capacity) {
        size_t capacity = STW_MAX(call->size + size + 1, 2 * call->capacity);
        char *larger = realloc(call->document, capacity);

        if (!larger)
            stw_fail_out_of_memory();
        call->document = larger;
        call->capacity = capacity;
    }
    memcpy(call->document + call->size, bytes, size);
    call->size += size;
}

static stw_texts words_of(stw_arena *arena, const char *text)
{
    stw_texts words = {0};

    for (; *(text += strspn(text, " ")); text += strcspn(text, " "))
        STW_PUSH(arena, words, stw_format(arena, "%.*s", (int)strcspn(text, " "), text));
    return words;
}

static void run(void *context)
{
    run_call *call = context;
    stw_session *session = call->session;
    stw_arena *arena = &session->answer_arena;
    int length = (int)strcspn(call->words, " ");
    stw_question question = {
        .command = stw_command_named(arena, stw_format(arena, "%.*s", length, call->words)),
        .subject = call->words[length] ? call->words + length + 1 : NULL,
        .sink = collect,
        .context = call,
    };

    if (question.command->watches)
        stw_fail("%s needs stw_execute; or feed the changes, and run plan again", question.command->name);
    if (question.command->compares_plans) {
        question.plans = words_of(arena, question.subject ? question.subject : "");
        question.subject = NULL;
    }
    stw_check_usage(question.command, &session->settings, question.subject);
    if (!session->reader.documents && !question.command->compares_plans)
        stw_fail("there is no input");
    question.policy = stw_settle_policy(arena, session);
    call->yes = stw_ask(session, &question);
    collect(call, "", 1);
}

stw_status stw_run(stw_session *session, const char *command, char **document, size_t *size)
{
    run_call call = {.session = session, .words = command};
    stw_status status = stw_guard(session, run, &call);

    stw_arena_release(&session->answer_arena);
    if (status != STW_OK)
        free(call.document);
    *document = status == STW_OK ? call.document : NULL;
    if (size)
        *size = status == STW_OK ? call.size - 1 : 0;
    return status == STW_OK && !call.yes ? STW_NO : status;
}

void stw_free(char *document)
{
    free(document);
}
