/* What is behind the handle of stowage.h. */
#pragma once

#include "api/arguments.h"
#include "api/feeds.h"

struct stw_session {
    stw_arena arena; /* of the settings and the invocation */
    stw_settings settings;
    stw_invocation invocation;
    int processors;

    stw_state state; /* the session owns its interner */
    stw_reader reader;
    stw_cluster cluster;
    stw_metrics_listener *listener;
    void *listener_context;
    double read_ms;
    bool holds_part_of_an_input;

    stw_arena answer_arena; /* of the latest call or answer; kept until the next, so that a program need not free it */
    char error[4 * sizeof((stw_failure){0}.message)]; /* room to escape every byte */
};

/* The longest wait between two calls of the console's `progress`. */
#define STW_LONGEST_NAP_MS 200

/* Does the work of one call of the API: with numbers in the C locale, and with a failure as a status. */
stw_status stw_guard(stw_session *session, void (*work)(void *context), void *context);

/* Around the reading of each input. */
void stw_start_input(stw_session *session);
void stw_finish_input(stw_session *session);

/* The settings' policy, with its thread count and its prices. */
stw_policy stw_settle_policy(stw_arena *arena, const stw_session *session);

/* A question to a session, and where its answer goes. */
typedef struct {
    const stw_command *command;
    const char *subject;
    stw_texts plans;
    stw_vigil *vigil;
    stw_policy policy;
    stw_sink *sink;
    void *context;
    bool to_terminal;
} stw_question;

/* Answers from the objects read so far. Returns false if the answer is no. */
bool stw_ask(stw_session *session, const stw_question *question);
