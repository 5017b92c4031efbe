/* A live cluster: the feeds that a program's poller fills. Each keeps its objects apart from the others' and from the
 * inputs', so that a new listing replaces just what the last one brought. */
#pragma once

#include "api/stowage.h"
#include "io/read/read.h"
#include "planners/documents/diagnosis.h"

/* All zeros is no cluster. */
typedef struct {
    stw_poller *poll;
    void *context;
    stw_feed *feeds; /* the first of a chain */
    char *warnings;  /* lines, from malloc; or null */
    uint64_t bytes_read;
} stw_cluster;

void stw_cluster_release(stw_cluster *cluster);

/* Gives the poller a turn. Returns whether every feed has been listed. */
bool stw_poll_cluster(stw_cluster *cluster, int milliseconds);

/* Adds the objects of every whole listing to a state, and the poller's warnings to a list. */
void stw_merge_cluster(const stw_cluster *cluster, stw_state *state, stw_arena *arena, stw_warnings *warnings);

/* As stw_stream_is_midway, for any feed. */
bool stw_cluster_is_midway(const stw_cluster *cluster);

/* As stw_state_rebuild, for every feed. */
void stw_cluster_rebuild(stw_cluster *cluster, stw_interner *fresh);
