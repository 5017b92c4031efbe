/* The free room of a set of nodes, sorted, for when thousands of unlike pods ask about the same nodes. */
#pragma once

#include "kernel/simulation/simulation.h"

typedef struct {
    size_t count;
    int64_t **sorted;     /* by resource, rising; never below zero */
    int64_t *most_memory; /* by position in the cpu's order: the most that any node from there on has */
} stw_room_index;

/* How many of the nodes had less of a resource than this. */
size_t stw_count_lacking(const stw_room_index *index, uint32_t resource, int64_t amount);

/* False if none of the nodes had both the cpu and the memory. */
bool stw_may_have_room(const stw_room_index *index, const stw_demand *demand);

/* Makes an index for a set of nodes only once the set has been asked about so often that sorting it pays. Set `arena`;
 * the rest starts as zeros. */
typedef struct {
    stw_arena *arena;
    stw_map asked, indexes;
} stw_room_indexes;

/* Null while the set has been asked about too seldom. The index has the set's present nodes, with the room that they
 * had when it was made. */
const stw_room_index *stw_room_index_for(stw_room_indexes *indexes, const stw_simulation *sim,
                                         const stw_node_set *nodes);
