/* What a tracker does next, and when: after a success, a failure, or a kind that is missing. */
#pragma once

#include "tracker.h"

/* From half of the pause to all of it, so that clients do not return in step. */
double jittered(double pause);

void go_to(tracker *self, step next, double pause);

/* Once another kind has got through the server is likely back, so a pause that it did not ask for is cut short. */
bool is_due(const tracker *self);

/* From now on changes may be missed; or none is. */
void fall_behind(tracker *self);
void catch_up(tracker *self);

/* After a request that failed. Until the cluster is listed, it gives up in the end. */
void try_again(tracker *self, step next, const char *cause);
void give_up(tracker *self, const char *cause);

/* Empties the feed. A watch seeks the kind again later. */
void miss(tracker *self, standing why);
