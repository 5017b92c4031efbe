/* Why each group's next node would not take a pod. */
#pragma once

#include "planners/course/course.h"

typedef struct {
    const stw_class *class;
    stw_impasse *impasse;
} stw_plea;

typedef STW_LIST(stw_plea) stw_pleas;

/* Lists the groups of each impasse, which has none yet. Classes that are refused alike share one list, in which equal
 * reasons have one address. The course is left as it was. */
void stw_answer_pleas(stw_course *course, const stw_pleas *pleas);

/* Appends the groups for one class to a list of the impasse's own. A limit's reason is as stw_why_not_open returns it.
 */
void stw_ask_groups(stw_course *course, const stw_class *class, stw_impasse *impasse);

/* Gives an impasse that has a list of its own a shared one. */
void stw_share_groups(stw_interner *interner, stw_impasse *impasse);
