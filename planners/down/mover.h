/* Draining one node: it goes, and each of its moving pods is given a place. */
#pragma once

#include "kernel/base/rank.h"
#include "kernel/vacancies.h"
#include "planners/proposal.h"

typedef enum {
    STW_FIRST_FIT,
    STW_TIGHTEST_FIT,
    STW_BEST_ALIGNED, /* the node whose free room is most like the pod's request */
    STW_LOOSEST_FIT,
    STW_FIT_COUNT
} stw_fit_choice;

typedef struct {
    stw_course *course;
    stw_arena *arena;  /* of its own lists; at first the course's */
    uint64_t *hosts;   /* the nodes of the census that may take pods; they only ever get fewer */
    uint64_t *anchors; /* if not null, those of them to try first, since they stay in any case */
    stw_fit_choice choice;
    bool may_open;
    stw_pod_id stuck; /* after a failure, a pod that found no place */

    stw_ranking pods;
    stw_map cursors;
    stw_vacancies vacancies;
} stw_mover;

/* Every node that is not cordoned is a host. */
stw_mover stw_mover_start(stw_course *course);

/* Whether each of the node's moving pods has room on some other host, with nothing else moved. If not, sets `stuck`. It
 * only reads the course. */
bool stw_has_a_chance(stw_mover *mover, stw_node_id node);

/* Tries a few orders and choices. On failure the course is as it was. Between calls, free room must not grow past what
 * it was at any earlier call. */
bool stw_drain_node(stw_mover *mover, stw_node_id node);

/* Tries once, and first on the nodes in `meant` (by pod), where the room on those that are there has been reserved. The
 * reservations are spent, or on failure released. */
bool stw_drain_as_proposed(stw_mover *mover, stw_node_id node, stw_proposal *proposal, const stw_node_id *meant);
