/* The strategies of scale-down. Each function returns the best continuation of the course that it finds. */
#pragma once

#include "planners/down/candidates.h"

/* Removes candidates into the room that there is. */
stw_course *stw_shrink(stw_course *course, const stw_candidates *candidates);

/* May also add nodes so as to remove dearer ones. Returns `best` unless it finds better. */
stw_course *stw_consolidate(stw_course *course, stw_course *best, const stw_candidates *candidates);

/* Whether a course has a lower outlay than another or, at the same, removes more nodes or moves fewer pods. */
bool stw_saves_more(const stw_course *course, const stw_course *other);

/* The same for a course that may have added nodes for its moves, which must then pay for themselves. */
bool stw_consolidates_better(const stw_course *course, const stw_course *other);

/* The most pods that a consolidation may move for what this course saves. A very small saving is often just the luck of
 * another packing, which a consolidated cluster would chase for ever. */
size_t stw_moves_worth_making(const stw_course *course);

/* How many strategies are worth running on these candidates, so that their work stays within a fixed sum. */
size_t stw_affordable_strategies(const stw_course *course, const stw_candidates *candidates);

/* In the units of STW_STRATEGY_EFFORT. */
size_t stw_work_of_a_strategy(const stw_course *course, const stw_candidates *candidates);

/* The last steps of stw_consolidate. The first gives the best of `best` and the courses that remove nearly the same
 * nodes; the second, of those that keep most of its moves. */
stw_course *stw_exchange_nodes(const stw_course *start, stw_course *best, const stw_candidates *candidates);
stw_course *stw_revise(const stw_course *start, stw_course *best, const stw_candidates *candidates);
