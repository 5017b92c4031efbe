/* What the program and the plugin share: libstowage, with a terminal and signals. */
#pragma once

#include <stowage.h>

#include "progress.h"

typedef struct {
    const char *name; /* starts its messages */
    stw_session *session;
    const char *command; /* once the words are parsed */
    bool watching;
    progress_line progress;
    int write_error;
} program;

/* Exits for want of memory. */
void start_program(program *self, const char *name);

/* Runs a command line, given without the program's name. Returns the exit status, having printed any error. */
int run_program(program *self, int count, const char *const *words);

/* Whether `watch` has had SIGINT or SIGTERM. */
bool is_asked_to_stop(void);
