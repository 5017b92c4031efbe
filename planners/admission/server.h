/* The API server, as a what-if meets it. */
#pragma once

#include "kernel/state/state.h"
#include "planners/documents/diagnosis.h"
#include "planners/policy.h"

typedef struct {
    stw_arena *scratch;
    stw_state *state; /* gives the classes and limits, and takes what is made */
    const stw_policy *policy;
    stw_warnings *warnings; /* in `scratch` */
} stw_api_server;

static inline stw_str stw_named(const stw_api_server *server, const char *text)
{
    return stw_intern_text(server->state->interner, text);
}

/* Of a key "namespace/name". */
static inline stw_str stw_namespace_of(const stw_state *state, stw_str key)
{
    return stw_intern(state->interner, key, strcspn(key, "/"));
}

/* Adds a warning, unless it is there. */
void stw_caution(const stw_api_server *server, const char *format, ...) STW_PRINTF(2);

#define STW_INTERN_RECORD(server, record) stw_intern((server)->state->interner, &(record), sizeof(record))
