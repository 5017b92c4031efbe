/* The steps that list a collection and watch it. */
#pragma once

#include "tracker.h"

void list(tracker *self);
void end_listing(tracker *self);

void watch(tracker *self);
void end_watching(tracker *self);

/* Call it now and then while a watch is under way, to learn that it keeps up. */
void check_watch(tracker *self);
