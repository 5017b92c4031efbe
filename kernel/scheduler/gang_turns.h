/* Gangs in the queue: the members that one lacks land together, or all that they did is taken back. */
#pragma once

#include "kernel/scheduler/queue.h"

/* Tries the pods of the queue's `order`. A gang's turn comes with its first pod, and its pods beyond the minimum wait
 * for all gangs of their priority. */
void stw_submit_with_gangs(stw_queue *queue);
