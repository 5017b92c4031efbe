/* The words for reasons and amounts, which text and HTML share. */
#pragma once

#include "kernel/base/map.h"
#include "planners/documents/overview.h"

/* "1 node", "1,200 nodes". */
const char *stw_counted(stw_arena *arena, size_t count, const char *noun);

/* "1,200". */
const char *stw_digits(stw_arena *arena, size_t count);

const char *stw_signed_digits(stw_arena *arena, int64_t count);

/* "7.5", "1,200". */
const char *stw_rounded(stw_arena *arena, double amount);

/* "$1,234", for a month of such hours; "" for an unknown cost. */
const char *stw_monthly_money(stw_arena *arena, double per_hour);

/* "$1,234.50/h", or "" for an unknown cost. */
const char *stw_money(stw_arena *arena, double per_hour);

/* "a, b and 3 more"; every name where `most` is 0. */
const char *stw_some_names(stw_arena *arena, const stw_names *names, size_t most);

/* How near a group that refuses for this reason came to taking the pod. Greater is nearer. */
size_t stw_nearness(const char *reason);

/* Why no group's new node takes the pod: the reason of the groups that come nearest, or in full each reason with its
 * groups' names. "" where there is no group. `worded` starts empty, and keeps the words for the many pods that share
 * a list of groups. */
const char *stw_group_refusals(stw_arena *arena, stw_map *worded, const stw_impasse *why, bool in_full);

/* "clean in 99 of 100 rehearsals under the simulated scheduler; the worst strands shop/web-1". It needs a run. */
const char *stw_rehearsal_words(stw_arena *arena, const stw_rehearsal *rehearsal);

/* How sure a plan or a drain is, or what it assumes. */
const char *stw_assurance(stw_arena *arena, const stw_overview *overview);

typedef struct {
    int number;
    const char *additions; /* "3 to general, 1 to gpu" */
} stw_stage;

typedef STW_LIST(stw_stage) stw_stages;

/* The stages that add a node, without the nodes that are on their way. None if all is added in the first. */
stw_stages stw_stage_words(stw_arena *arena, const stw_plan *plan);

/* "Karpenter's rules": those by which the nodes of a plan or a drain are judged. */
const char *stw_whose_rules(stw_arena *arena, const stw_overview *overview);

/* "m5.large, eu-west-1a, spot" */
const char *stw_variety_words(stw_arena *arena, const stw_variety *variety);
