/* kube-scheduler, simulated: one pod's cycle of filtering, sampling, scoring and choosing. */
#pragma once

#include "kernel/base/rank.h"
#include "kernel/index/gangs.h"
#include "kernel/index/selector_index.h"
#include "kernel/scheduler/nominees.h"
#include "kernel/scores/scores.h"

/* The budgets, as preemption reads them. */
typedef struct {
    const stw_pdb *const *list;
    const stw_numbers *over; /* by class: those that select it, as indexes */
} stw_budgets;

typedef struct {
    /* Set these, and then call stw_scheduler_start. */
    stw_arena *arena;
    stw_simulation *sim;
    stw_budgets budgets;
    stw_gangs gangs;
    const uint64_t *closed; /* the nodes of the census that take no pod, whatever it tolerates; may be null */
    uint64_t seed;
    bool shuffles_nodes;   /* within each zone they stand in a seeded order, and not by name */
    bool is_older;         /* it scores as kube-scheduler 1.34 does */
    bool tries_every_node; /* it does not sample */

    /* By class: how many pods are still to come. It may be null. With it, the scheduler may keep brackets, so no place
     * must open or close, and it must stay the same release. */
    uint32_t *backlog;

    stw_board *board;
    stw_arena *board_arena;
    stw_members members;
    stw_nominees nominees;
    struct stw_tolls *tolls; /* made for the first preemption */
    size_t start;            /* the place at which the next search starts */
    uint64_t draws;
    uint64_t steps; /* its work so far. A step is about that of looking at one word of places */
} stw_scheduler;

/* The backlog of a scheduler that is to try these pods. */
uint32_t *stw_count_backlog(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods);

void stw_scheduler_start(stw_scheduler *scheduler);

/* Call it once nodes have been added to the simulation. The scheduler then tries only the nodes from `first` on, so
 * give 0 unless the earlier ones are known to take no pod. The old board is freed. */
void stw_scheduler_see_nodes(stw_scheduler *scheduler, stw_node_id first);

/* Changes which release of kube-scheduler it is, between two pods. */
void stw_scheduler_set_older(stw_scheduler *scheduler, bool is_older);

/* About the most that one pod takes, without preemption. */
size_t stw_steps_a_pod(size_t nodes);

/* A seeded number below `count`. */
static inline size_t stw_draw(stw_scheduler *scheduler, size_t count)
{
    return (size_t)((uint64_t)stw_scramble(scheduler->seed, scheduler->draws++) * count >> 32);
}

/* Makes the board's candidates the nodes that kube-scheduler would score for the pod. */
void stw_gather_candidates(stw_scheduler *scheduler, stw_pod_id pod);

/* The candidate with the highest total; any of them in a tie. There must be one. */
stw_node_id stw_choose_candidate(stw_scheduler *scheduler, stw_pod_id pod);

/* What those two would choose, at the same count of steps, but with no candidates. Returns STW_NONE, and changes no
 * later choice, if no bracket can tell or no node would do. The scheduler must have a backlog. */
stw_node_id stw_choose_by_bracket(stw_scheduler *scheduler, stw_pod_id pod);
