/* The commands. Each has a file in api/commands, and a row in the table. */
#pragma once

#include "api/options.h"
#include "api/request.h"

/* Writes the answer, and returns false if that is no. Bad usage or input is a failure, before anything is written. */
typedef bool stw_answer(stw_request *request);

/* Fails if the flags cannot be right, so that no input is read in vain. */
typedef void stw_usage_check(const stw_settings *settings);

stw_answer stw_plan_command;
stw_answer stw_savings_command;
stw_answer stw_fit_command;
stw_answer stw_schedule_command;
stw_answer stw_drain_command;
stw_answer stw_rollout_command;
stw_answer stw_survive_command;
stw_answer stw_capacity_command;
stw_answer stw_explain_command;
stw_answer stw_groups_command;
stw_answer stw_catalog_command;
stw_answer stw_verify_command;
stw_answer stw_diff_command;
stw_answer stw_pack_command;
stw_answer stw_watch_command;
stw_usage_check stw_check_capacity;
stw_usage_check stw_check_drain;
stw_usage_check stw_check_rollout;
stw_usage_check stw_check_survive;
stw_usage_check stw_check_verify;

typedef struct {
    const char *name;
    const char *synopsis; /* what stands between the name and [INPUT...] */
    const char *summary;
    const char *example;
    unsigned sections; /* of the flags that it takes */
    stw_answer *answer;
    stw_usage_check *check; /* may be null */
    unsigned formats;       /* a bit for each that it has beyond text, JSON and msgpack */
    bool has_subject;       /* its first word is no input */
    bool compares_plans;    /* its words name two plans, and it reads no cluster */
    bool is_binary;
    bool reads_machines; /* its inputs may be listings of them */
    bool watches;        /* it answers again and again, while it reads */
} stw_command;

typedef struct {
    const stw_command *items;
    size_t count;
} stw_commands;

extern const stw_commands stw_command_table;

/* An unknown name is a failure, which suggests the nearest. */
const stw_command *stw_command_named(stw_arena *scratch, const char *name);

/* Fails unless the command can run with these settings and this subject, which may be null. */
void stw_check_usage(const stw_command *command, const stw_settings *settings, const char *subject);
