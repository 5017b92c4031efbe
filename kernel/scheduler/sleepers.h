/* Sleepers are waiting pods that only the landing of certain others can help: those that their affinity or their
 * spreads count. */
#pragma once

#include "kernel/scheduler/queue.h"

/* Makes further passes over the waiting pods, which are in order, but looks only at those that a landing has woken. So
 * a chain of pods that each need the next costs no whole pass for each link. Gangs and preemptions are left to the next
 * whole pass. */
void stw_land_sleepers(stw_queue *queue);
