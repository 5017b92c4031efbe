/* Finding a node for a pod while trials are made and taken back. It skips the words of 64 nodes that are full whatever
 * the trial's end, which the course's own cursors cannot tell. */
#pragma once

#include "planners/course/course.h"

/* Serves one course, for as long as that only gains pods and nodes between trials. Set `course`; the rest starts as
 * zeros. */
typedef struct {
    stw_course *course;
    stw_map by_demand, by_rough_demand; /* each with a reach */
    STW_LIST(size_t) last_filled_in;    /* by word: the last trial that has put a pod there */
    size_t trial;                       /* the present one, from 1 */
    size_t noted;                       /* the placements that `last_filled_in` accounts for */
} stw_finder;

/* What the course has now stays. What it gains from here on may be taken back. */
void stw_start_trial(stw_finder *finder);

/* The first node from `first` on that takes a pod of the class, or STW_NONE. */
stw_node_id stw_find_node(stw_finder *finder, const stw_class *class, stw_node_id first);
