/* The points to which a run can go back. */
#pragma once

#include "planners/rehearse/run.h"

/* How a run stood before its first stage, or after one. */
typedef struct stw_pause {
    size_t arrived, landings, victims;
    stw_mark mark;
    stw_pod_ids waiting;
    const stw_nominee *nominees;
    const stw_gang_turn *gang_turns; /* may be null */
    size_t start;                    /* these three are the scheduler's */
    uint64_t draws, steps;
} stw_pause;

/* Adds the present to its pauses. */
void stw_note_pause(stw_run *run);

/* Takes back all that came after one of its pauses. */
void stw_run_back_to(stw_run *run, const stw_pause *pause);
