/* Which nodes and pods count, and where each pod is. Ids are ranks by name, so they may break ties. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/state/state.h"

typedef uint32_t stw_node_id;
typedef uint32_t stw_pod_id;

#define STW_NONE UINT32_MAX /* no node, no pod, no domain */

typedef STW_LIST(stw_node_id) stw_node_ids;
typedef STW_LIST(stw_pod_id) stw_pod_ids;

typedef struct {
    const stw_state *state;
    size_t node_count, pod_count;
    const stw_node **nodes;
    const stw_pod **pods;  /* those on a node of the state, nominated ones included, and the pending ones */
    stw_node_id *homes;    /* by pod; STW_NONE for a pending one */
    uint32_t *starts;      /* by node, and one more: where its pods start in `residents` */
    stw_pod_id *residents; /* by node, and then by name */
    stw_pod_ids pending;
    size_t unfinished_pods; /* all but the terminal ones, whether they count or not */
    size_t runs;            /* of neighbours with one shape and the same details */
    size_t lost_pods;       /* on a node that is not in the state */
    stw_str first_lost_pod;
    stw_map node_ids;
} stw_census;

const stw_census *stw_census_take(stw_arena *arena, const stw_state *state);

/* STW_NONE for a name that does not count. Names are interned. */
stw_node_id stw_node_named(const stw_census *census, stw_str name);
stw_pod_id stw_pod_named(const stw_census *census, stw_str key);

/* Runs with `pod` pointing to the id of each pod on a node, by name. */
#define STW_EACH_RESIDENT(pod, census, node)                                   \
    for (const stw_pod_id *pod = &(census)->residents[(census)->starts[node]]; \
         pod < &(census)->residents[(census)->starts[(node) + 1]]; pod++)

/* An array of ids, each STW_NONE. */
uint32_t *stw_new_ids(stw_arena *arena, size_t count);

/* For sorting ids. */
int stw_by_id(const void *one, const void *other);
