/* Draining one node: it goes, and each of its moving pods is given a place. */
#pragma once

#include "kernel/base/rank.h"
#include "kernel/search/search.h"
#include "planners/down/convoys.h"

typedef enum {
    STW_FIRST_FIT,
    STW_TIGHTEST_FIT,
    STW_BEST_ALIGNED, /* the node whose free room is most like the pod's request */
    STW_LOOSEST_FIT,
    STW_FIT_COUNT
} stw_fit_choice;

typedef struct {
    stw_course *course;
    stw_arena *arena;   /* of its own lists; at first the course's */
    uint64_t *hosts;    /* the nodes of the census that may take pods; only a tranche's turn adds any */
    uint64_t *anchors;  /* if not null, the hosts to try first, since they stay in any case */
    uint64_t *reserves; /* if not null, further nodes of the census, for a pod that no host takes */
    stw_fit_choice choice;
    bool may_open;
    stw_pod_id stuck; /* after a failure, a pod that found no place; STW_NONE if the NodePools' weights forbid it */

    stw_ranking pods;
    stw_convoys convoys; /* of every node whose pods have been listed */
    stw_map cursors;
    stw_vacancies vacancies;
} stw_mover;

/* Every node that is not cordoned is a host. */
stw_mover stw_mover_start(stw_course *course);

/* Removes the node and moves its pods, trying a few orders of pods and ways to choose hosts. On failure the course is
 * as it was. The mover remembers which hosts were full, so none may gain room between calls. */
bool stw_drain_node(stw_mover *mover, stw_node_id node);

/* For a caller that drains in its own way: list the node's moving pods in `pods` with this, call stw_depart, land any
 * of them, and finish with stw_land_the_rest. */
void stw_list_largest_first(stw_mover *mover, stw_node_id node);

typedef struct {
    stw_fit_choice choice;
    const stw_ceiling *ceilings; /* of the hosts, where they may have gained room since the last try; else null */
    stw_node_id end;             /* no node from here on is searched */
} stw_search_style;

/* Moves the pods in `pods` that are on no node yet. One that depends on order is tried again after the others. Returns
 * false, and sets `stuck`, if one finds no place. */
bool stw_land_the_rest(stw_mover *mover, const stw_search_style *style);
