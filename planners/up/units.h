/* A unit is a pod with its followers: the pods whose required affinity ties them to its node. It is placed as one large
 * pod, so that nothing takes the followers' room. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/course.h"

/* Places the followers that fit beside pods that have a node already, and joins the others to their providers, which
 * come first among the batches. A batch of units has the pods that lead them, and a class that stands for a whole unit.
 * Followers that no unit can have are dropped. Returns whether any pod is a follower. */
bool stw_unite_followers(stw_course *course, stw_batches *batches);
