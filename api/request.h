/* One run of one command: what it is given, and the steps that the commands share. */
#pragma once

#include "api/settings.h"
#include "api/stowage.h"
#include "io/write/document.h"
#include "kernel/state/state.h"
#include "planners/documents/catalog.h"
#include "planners/documents/diff.h"
#include "planners/documents/plan.h"

typedef enum {
    STW_NO_PART,
    STW_ADDING, /* the manifests are read into `added` even so */
    STW_RESIZING,
    STW_LOSING
} stw_what_if_part;

/* What `watch` keeps from one plan to the next. */
typedef struct {
    bool has_printed;
    stw_arena arena;
    stw_facts facts;                /* of the last plan, with --changes-only */
    stw_metrics_listener *listener; /* may be null */
    void *context;
} stw_vigil;

typedef struct {
    stw_arena *arena; /* lasts until the answer is written */
    const stw_settings *settings;
    const char *subject; /* such as "node/n1", for a command that takes one */
    stw_texts plans;     /* the paths that `diff` is given */
    stw_vigil *vigil;    /* only of `watch` */
    stw_output *output;
    bool colored;

    /* `now` is STW_NO_TIME without --now, until stw_prepare. A command may set it before that. */
    stw_policy policy;

    /* The session's, which must not change; after stw_prepare, as the what-if flags suppose. */
    const stw_state *state;
    const stw_state *given;               /* the session's, after stw_prepare too */
    stw_state supposed, added, rehearsed; /* released with the request */
    stw_state live; /* so is this: the inputs and the feeds together. With no cluster it has no interner */

    const stw_machines *machines; /* of the listings among the inputs */

    stw_what_if_part played; /* by the command itself */
    stw_warnings warnings;   /* about the flags */
    stw_stats stats;
    double planning_since;
} stw_request;

/* Settles `now`, and applies the what-if flags. */
void stw_prepare(stw_request *request);

/* The same, for a command that plays one of those flags out by itself. */
void stw_prepare_without(stw_request *request, stw_what_if_part part);

/* Each ProvisioningRequest that has no pods yet gets those that it stands for. */
void stw_add_provisioned_pods(stw_request *request);

/* stw_prepare, and then that. */
void stw_prepare_for_plan(stw_request *request);

/* The same as stw_prepare, and the pods that the flags leave pending then get nodes. */
stw_seats stw_prepare_for_drain(stw_request *request);

/* Makes `state` a copy of the session's, if it is not one yet, and returns it to be changed. */
stw_state *stw_own_state(stw_request *request);

/* Call it when the answer is made, before writing. Appends the request's warnings to the answer's, and stops the
 * planning clock. */
void stw_conclude(stw_request *request, stw_warnings *warnings);

/* Where to write the answer with -o json or -o msgpack; null with another format. */
stw_document *stw_data_document(stw_request *request);

/* The wall clock, to the second. */
stw_time stw_clock_time(void);
