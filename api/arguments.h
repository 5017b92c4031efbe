/* The command line. */
#pragma once

#include "api/commands.h"

typedef enum {
    STW_NOTHING_ASKED,
    STW_ANSWER_ASKED,
    STW_HELP_ASKED,
    STW_VERSION_ASKED
} stw_wish;

typedef struct {
    stw_wish wish;
    const stw_command *command; /* null for the version, and for help with all commands */
    const char *subject;
    stw_texts inputs;
    bool implies_input; /* none was given, so "-" stands for it */
} stw_invocation;

/* Sets the flags among the words. Bad usage is a failure. What is kept is copied to the arena. */
stw_invocation stw_parse_words(stw_arena *arena, stw_settings *settings, size_t count, const char *const *words,
                               bool needs_input);
