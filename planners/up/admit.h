/* Scale-up where gangs wait. The strategies know only single pods, so this chooses the pods that they are given, and
 * keeps a course of theirs only if it leaves no gang in part. */
#pragma once

#include "planners/course/course.h"

/* Places single pods. It may change the course, and returns that or a continuation of it. */
typedef stw_course *stw_placer(stw_course *course, const stw_pod_ids *pods);

typedef struct {
    stw_placer *place, *place_quickly;
    stw_preference *is_better;
    bool is_thorough; /* on a small cluster it plans anew for a gang that finds no room */
} stw_placers;

/* Places each gang whole or not at all, by priority and then by age, and of one priority before the single pods. */
stw_course *stw_admit(stw_course *start, const stw_pod_ids *homeless, const stw_placers *placers);
