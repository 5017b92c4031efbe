/* What the flags say, as plain data. The option table fills it in. */
#pragma once

#include "planners/policy.h"

typedef enum {
    STW_TEXT,
    STW_JSON,
    STW_MSGPACK,
    STW_HTML,
    STW_SCRIPT,
    STW_PROMETHEUS
} stw_output_format;

typedef enum {
    STW_COLOR_AUTO,
    STW_COLOR_ALWAYS,
    STW_COLOR_NEVER
} stw_color_choice;

typedef enum {
    STW_ANY_UNSCHEDULABLE,
    STW_ANY_SCALE_UP,
    STW_ANY_EVICTIONS,
    STW_ANY_WARNINGS
} stw_fail_condition;

/* `policy.now` for --now=clock. Without --now it is STW_NO_TIME. */
#define STW_BY_THE_CLOCK (STW_NO_TIME + 1)

typedef struct {
    stw_policy policy; /* with no prices yet, and 0 threads for as many as there are processors */
    const char *prices_path, *price_column;

    stw_output_format format;
    stw_color_choice color;
    bool verbose, stats, share_reasons;
    unsigned fail_on; /* a bit for each stw_fail_condition */

    /* What if, as typed. */
    stw_texts add, scale, requests, lose, taint;
    const char *release_namespace;

    const char *pod_path;  /* `capacity` */
    const char *plan_path; /* `verify` */

    /* `watch`. */
    stw_duration quiet_time, longest_wait, plan_every;
    bool changes_only;

    STW_LIST(size_t) given; /* the offsets of the fields that flags have set, which discovery leaves alone */

    /* Cluster Autoscaler's flags that were given and mean nothing here, in order of name. */
    stw_texts ignored;
    bool skips_grpc_expander;
} stw_settings;

static inline bool stw_has_what_ifs(const stw_settings *settings)
{
    return settings->add.count || settings->scale.count || settings->requests.count || settings->lose.count ||
           settings->taint.count;
}
