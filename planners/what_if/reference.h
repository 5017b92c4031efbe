/* A workload as a command line names it: KIND/NAMESPACE/NAME. */
#pragma once

#include "planners/what_if/live.h"

/* The kind that the text starts with, as kubectl spells it: in any case, singular, plural or short, with or without its
 * API group. STW_KIND_COUNT unless it is a workload's, a Pod's or a Node's. */
stw_kind stw_kind_spelt(const char *text);

static inline bool stw_is_workload_kind(stw_kind kind)
{
    return kind >= STW_FIRST_WORKLOAD && kind < STW_KIND_COUNT;
}

typedef struct {
    stw_workload_name name;
    stw_live_workload live;
} stw_named_workload;

/* It need not be in the input itself, if its pods are. Else that is a failure, which starts with `context`. */
stw_named_workload stw_find_workload(stw_registry *registry, const char *context, stw_kind kind, const char *key);

/* Its current and its outdated pods, by name. */
stw_pod_list stw_all_pods_of(stw_arena *arena, const stw_live_workload *live);
