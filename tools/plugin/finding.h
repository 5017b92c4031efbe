/* The steps that find the version in which a server has a collection. Discovery is asked, since a listing is forbidden
 * before it is found to be missing. */
#pragma once

#include "tracker.h"

/* This one may have to wait for another tracker's request, and then sends none. */
void find_group(tracker *self);
void end_finding_group(tracker *self);

void find_resource(tracker *self);
void end_finding_resource(tracker *self);
