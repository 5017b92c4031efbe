/* The live cluster as libstowage polls it: a tracker for each collection, and what they add up to. */
#pragma once

#include "endpoint.h"
#include "program.h"
#include "tracker.h"

typedef struct {
    program *program;
    const arguments *arguments;
    commons commons;
    endpoint endpoint;
    tracker *trackers;  /* null until the first poll, so that bad usage is refused before kubectl runs */
    unsigned snapshots; /* of the pods, when the others last began */
    double due;         /* of the next request, by seconds() */
    char *error;
    char *told; /* the warnings that standard error has had */
} cluster;

stw_poller poll_cluster;

/* Stops every request, and the proxy. */
void leave_cluster(cluster *self);
