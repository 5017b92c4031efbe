/* Placing one gang's pods: enough of them to make it whole, or none. */
#pragma once

#include "kernel/simulation/shortfall.h"
#include "planners/course/course.h"

/* Serves one course, for as long as that only gains pods and nodes. Set `course`; the rest starts as zeros. */
typedef struct {
    stw_course *course;

    /* Each trial is taken back if it fails, so the course's own record of full nodes would not hold. */
    stw_map full_words;              /* by reach and demand: the words of 64 nodes that have no room for it */
    STW_LIST(size_t) last_filled_in; /* by word: the last trial that has put a pod there */
    size_t trial, noted;             /* the present one, from 1; how many placements those words account for */
} stw_usher;

/* Places so many of the squad's pods that its gang is whole, and adds the nodes that they need. If it finds no way, it
 * returns false, with the course as it was. */
bool stw_place_squad(stw_usher *usher, const stw_squad *squad);

/* Places what it can of such a squad, in the way that comes nearest. The caller takes that back. */
void stw_place_most_of_squad(stw_usher *usher, const stw_squad *squad);
