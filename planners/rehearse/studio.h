/* Where runs are made, one after another. A run of the last one's seed keeps the stages that both have in common, and
 * goes on from there. It comes out as a new run would. */
#pragma once

#include "planners/rehearse/run.h"

typedef struct {
    stw_arena *arena;
    stw_run *run;          /* the last, or null. It may have been changed through its simulation's trail */
    uint64_t spared_steps; /* those of its steps that it kept from the run before */
    int takeups;           /* in a row */
} stw_studio;

stw_studio *stw_open_studios(stw_arena *arena, size_t count);

/* Gives the studio a run of the itinerary that has been through the old nodes and any number of the stages. */
stw_run *stw_take_up(stw_studio *studio, const stw_itinerary *itinerary, uint64_t seed);

/* The steps that stw_take_up would spare. */
uint64_t stw_steps_in_common(const stw_studio *studio, const stw_itinerary *itinerary, uint64_t seed);

/* The steps that the last run has really taken. */
static inline uint64_t stw_steps_taken(const stw_studio *studio)
{
    return studio->run->scheduler.steps - studio->spared_steps;
}
