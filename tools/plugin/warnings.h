/* What is missing from the cluster's feeds, how far behind they are, and why they failed, in words. */
#pragma once

#include "tracker.h"

/* Lines, each with its end. Free both. */
typedef struct {
    char *all;
    char *of_answers; /* less those that the role of an earlier release draws, whose answers stay as they were */
    bool is_stale;
} warnings;

/* For both of these, there is a tracker for each collection. */
warnings warnings_of(const tracker *trackers);

/* Why the command must end, or null. It waits for the first listings, but for the pods' long one, so as to name all
 * that fail. Free it. */
char *failure_of(const tracker *trackers);
