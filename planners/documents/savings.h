/* The answer of `savings`. */
#pragma once

#include "planners/documents/group_list.h"
#include "planners/documents/plan.h"
#include "planners/policy.h"

#define STW_HOURS_A_MONTH 730

#define STW_LEVERS(X)                   \
    X(STW_SCALE_DOWN, "ScaleDown")      \
    X(STW_CONSOLIDATE, "Consolidate")   \
    X(STW_UNBLOCK, "Unblock")           \
    X(STW_OTHER_TYPES, "InstanceTypes") \
    X(STW_RIGHT_SIZE, "Requests")

typedef enum {
    STW_LEVERS(STW_REASON_CONSTANT) STW_LEVER_COUNT
} stw_lever;

const char *stw_lever_name(stw_lever lever);

/* One change, and what a plan with it and with those before it saves beyond the plan before. */
typedef struct {
    stw_lever lever;
    const char *subject; /* may be null */
    const char *change;
    stw_texts flags;           /* for `plan`, beyond those of `savings` */
    stw_group_list new_groups; /* that the change declares */
    stw_saving saving;
    int64_t resized; /* the running pods that get other requests */
    stw_rehearsal rehearsal;
} stw_saving_row;

typedef struct {
    stw_time now;
    bool by_scheduler;
    size_t nodes;
    double cost; /* an hour, as the cluster stands */

    size_t pending_pods, stuck_pods;
    stw_saving growth; /* what the pending pods add, with no node removed */

    STW_LIST(stw_saving_row) rows;
    stw_texts notes; /* on the levers that have no row */
    stw_warnings warnings;
} stw_savings;

/* The sums of the rows of one lever or, for STW_LEVER_COUNT, of all. */
stw_saving_row stw_sum_of_rows(const stw_savings *savings, stw_lever lever);
