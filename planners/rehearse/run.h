/* One run of a rehearsal: an itinerary carried out under the simulated scheduler. The seed decides the order of the
 * queue and of the evictions, that of the nodes, and every tie. */
#pragma once

#include "kernel/scheduler/queue.h"
#include "planners/rehearse/itinerary.h"
#include "planners/rehearse/orders.h"

typedef STW_LIST(size_t) stw_log_marks;

typedef struct {
    const stw_itinerary *itinerary;
    stw_arena *arena;
    stw_simulation *sim;
    stw_scheduler scheduler;
    stw_queue queue;

    /* The pods that were left with no node: once the stages were over, and at the end of their wave. */
    stw_pod_ids unplaced, unmoved;
    stw_pod_ids stranded; /* those of both that the plan answers for, and those that a moved pod preempted for good */
    size_t owed;          /* how many of those are of the stages. They come first */

    /* Where the queue's log stood. */
    stw_log_marks stage_starts;
    size_t placements;
    stw_log_marks drain_ends; /* by leaver; only under STW_NODE_BY_NODE */

    stw_arrivals arrived;
    STW_LIST(struct stw_pause) pauses; /* none once a wave has begun */

    stw_pod_ids evicted;
    stw_ranking order;
} stw_run;

/* Whether a victim of this class is lost for good, and that matters. */
static inline bool stw_is_missed(const stw_class *class)
{
    return !stw_is_made_again(class) && !class->is_expendable && class->details->deleted == STW_NO_TIME;
}

/* The nodes that are to go are cordoned, and nothing has been scheduled. */
stw_run *stw_run_start(stw_arena *arena, const stw_itinerary *itinerary, uint64_t seed);

/* Carries out the whole itinerary. It is these three steps. */
void stw_run_through(stw_run *run);

void stw_run_old_nodes(stw_run *run);
void stw_run_stages(stw_run *run); /* those that it has not had */
void stw_run_waves(stw_run *run);

/* For a run that has only been started: drains one node as this seed would. Undo it before the next. */
void stw_run_alone(stw_run *run, stw_node_id node, uint64_t seed);
void stw_undo_alone(stw_run *run, stw_node_id node);

/* Of a pod that a wave has stranded: itself or, for a victim, the evicted pod whose landing began it. */
stw_pod_id stw_first_mover(const stw_run *run, stw_pod_id pod);

/* Appends those of the pods that the plan answers for. Pods of one class stand in for each other. */
void stw_list_owed(stw_arena *arena, const stw_itinerary *itinerary, const stw_pod_ids *pods, stw_pod_ids *owed);
