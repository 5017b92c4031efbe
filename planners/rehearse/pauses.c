#include "planners/rehearse/pauses.h"

void stw_note_pause(stw_run *run)
{
    const stw_scheduler *scheduler = &run->scheduler;
    const stw_queue *queue = &run->queue;
    stw_pause pause = {run->arrived.count,
                       queue->log.count,
                       queue->victims.count,
                       stw_trail_mark(run->sim),
                       queue->waiting,
                       STW_COPY(run->arena, scheduler->nominees.items, scheduler->nominees.count),
                       queue->gang_turns ? STW_COPY(run->arena, queue->gang_turns, scheduler->gangs.list.count) : NULL,
                       scheduler->start,
                       scheduler->draws,
                       scheduler->steps};

    STW_COPY_LIST(run->arena, pause.waiting);
    STW_PUSH(run->arena, run->pauses, pause);
}

/* The queue's clock runs on: a relief makes it forget every failure. */
void stw_run_back_to(stw_run *run, const stw_pause *pause)
{
    stw_scheduler *scheduler = &run->scheduler;
    stw_queue *queue = &run->queue;

    run->stage_starts.count = (size_t)(pause - run->pauses.items);
    run->pauses.count = run->stage_starts.count + 1;
    run->arrived.count = pause->arrived;
    run->stranded.count = 0;
    stw_trail_undo(run->sim, pause->mark);

    queue->log.count = pause->landings;
    queue->victims.count = pause->victims;
    queue->waiting = pause->waiting;
    STW_COPY_LIST(run->arena, queue->waiting);
    if (pause->gang_turns)
        memcpy(queue->gang_turns, pause->gang_turns, scheduler->gangs.list.count * sizeof *queue->gang_turns);
    stw_note_relief(queue);

    for (size_t index = 0; index < scheduler->nominees.count; index++)
        scheduler->nominees.items[index] = pause->nominees[index];
    stw_scheduler_see_nodes(scheduler, 0);
    scheduler->start = pause->start;
    scheduler->draws = pause->draws;
    scheduler->steps = pause->steps;
}
