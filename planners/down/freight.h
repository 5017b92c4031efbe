/* Freight: the sum of what a node's moving pods hold, for each reach that they have. It lets removals be weighed again
 * and again without a look at any pod.
 *
 * A measure is either one resource, or the memory that comes paired with cpu at some ratio. A node's pods never have
 * more of that than its room has, so it shows the cpu that is stranded for want of memory, and the reverse. */
#pragma once

#include "planners/course/course.h"

typedef struct stw_freight {
    struct stw_freight *next; /* of the same node, or null */
    const stw_node_set *reach;
    size_t pods;
    double amounts[]; /* by measure */
} stw_freight;

/* The resources come first, and then the pairings. */
size_t stw_measure_count(const stw_snapshot *snapshot);

/* Adds so much cpu and memory to the pairings among these amounts. */
void stw_add_pairings(const stw_snapshot *snapshot, double *amounts, double cpu, double memory);

/* Adds a pod of the class to a node's freight, which starts as null. */
void stw_load_freight(stw_arena *arena, const stw_snapshot *snapshot, stw_freight **freight, const stw_class *class);
