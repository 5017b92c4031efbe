/* What is missing from the cluster's feeds, and how far behind they are, in words. */
#pragma once

#include "tracker.h"

/* Lines, each with its end. Free both. */
typedef struct {
    char *all;
    char *of_answers; /* less those that the role of an earlier release draws, whose answers stay as they were */
} warnings;

/* There is a tracker for each collection. */
warnings warnings_of(const tracker *trackers);
