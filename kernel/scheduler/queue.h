/* kube-scheduler's queue: pods are tried by priority, and again once something has changed that could help them. */
#pragma once

#include "kernel/filters/volume_binding.h"
#include "kernel/scheduler/scheduler.h"

/* A pod that has been bound. */
typedef struct {
    stw_pod_id pod;
    stw_node_id node;
    uint32_t first_victim, victim_count; /* in the queue's `victims` */
} stw_scheduled;

/* A gang's last turn. */
typedef struct {
    uint64_t failed_at; /* as a class's */
    size_t pods;        /* that it was tried with */
    int64_t shortfall;  /* with all of them that found a node */
} stw_gang_turn;

/* Hears of the winner among the board's candidates, before the pod lands there. */
typedef void stw_onlooker(void *context, stw_scheduler *scheduler, stw_pod_id pod, stw_node_id winner);

typedef struct {
    /* Set these. The rest starts as zeros. */
    stw_scheduler *scheduler;
    bool replaces_victims;  /* those that stw_is_made_again join the queue */
    bool allows_overtaking; /* a waiting pod of higher priority may take the room that a preemption frees */
    stw_onlooker *onlooker; /* may be null */
    void *context;

    stw_pod_ids waiting;
    STW_LIST(stw_scheduled) log;
    stw_pod_ids victims;

    /* A class that has failed is not tried again until a pod has left a node or, if that could help it, landed. */
    uint64_t *failed_at; /* by class: the clock then */
    uint64_t *raised_at; /* by counter: the same, when a pod that it counts last landed */
    uint64_t clock, last_relief;
    stw_gang_turn *gang_turns; /* by gang */
    stw_arena *scratch;        /* for one pass with gangs */

    struct stw_alarms *alarms; /* made on first use */
    int32_t highest_patient;   /* the highest priority of a class that may not preempt */

    stw_pod_ids found;
    stw_ranking order;
    stw_volume_choices volumes;
} stw_queue;

/* Whether a controller would make another pod that may go anywhere, if this one were deleted. */
static inline bool stw_is_made_again(const stw_class *class)
{
    return class->shape->owner && class->details->deleted == STW_NO_TIME &&
           !stw_class_has(class, STW_POD_DAEMON | STW_POD_MIRROR);
}

/* Lands a pod that is on no node, if it finds one and with no regard for its gang. Returns whether it has. */
bool stw_try_pod(stw_queue *queue, stw_pod_id pod);

typedef enum {
    STW_LANDED,
    STW_REFUSED,
    STW_WOULD_PREEMPT
} stw_attempt;

/* The same, but it leaves everything as it is where the pod would have to preempt. */
stw_attempt stw_try_pod_gently(stw_queue *queue, stw_pod_id pod);

/* Whether nothing has changed that could help a pod of the class since it failed at that time. */
bool stw_would_fail_again(const stw_queue *queue, const stw_class *class, uint64_t failed_at);

/* Tries one pod that is on no node. If it finds none, it waits, as a gang's member always does. */
void stw_submit(stw_queue *queue, stw_pod_id pod);

/* Tries the waiting pods, by priority and then in their order, until none finds a node. The members that
 * a gang lacks land together or not at all, and no gang has its turn before one of higher rank. */
void stw_work_off(stw_queue *queue);

/* After stw_work_off: whether only new nodes could take any waiting pod, whatever else lands. */
bool stw_waits_only_for_new_nodes(const stw_queue *queue);

/* Takes a pod off its node. It keeps its devices, as it does while it terminates. */
void stw_withdraw(stw_queue *queue, stw_pod_id pod);

/* The same for a pod that has ended, and so frees them. */
void stw_retire(stw_queue *queue, stw_pod_id pod);

/* Call it when a node has come or gone. */
void stw_note_relief(stw_queue *queue);
