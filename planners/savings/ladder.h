/* The rows of `savings` in the making. Each rung is a plan with all the changes below it. */
#pragma once

#include "planners/savings/alternative.h"

typedef struct {
    stw_arena *arena;
    stw_savings *savings;
    stw_alternative *top;  /* planned; the next change is made to a fork of it */
    stw_footprint reached; /* by the plan of the last row, or by growth alone */
} stw_ladder;

/* Whether a planned alternative is cheaper than the last row's, and as safe. */
bool stw_is_a_step_up(const stw_ladder *ladder, const stw_alternative *alternative);

/* The row of a planned alternative that follows a plan with this footprint. It outlasts the alternative. */
stw_saving_row stw_row_of(const stw_ladder *ladder, const stw_alternative *alternative, const stw_footprint *before,
                          stw_saving_row row);

/* The alternative becomes the top, and its warnings the answer's. */
void stw_build_on(stw_ladder *ladder, stw_alternative *alternative);

/* Adds an alternative's row, and builds on it. If it is no step up, this only adds a note, which starts with `what`,
 * and returns false. */
bool stw_climb(stw_ladder *ladder, stw_alternative *alternative, stw_saving_row row, const char *what);

void stw_add_note(stw_ladder *ladder, const char *note);

/* Copies those that the answer lacks. */
void stw_keep_warnings(stw_ladder *ladder, const stw_warnings *warnings);

/* The two levers that take several plans. */
void stw_lift_blockers(stw_ladder *ladder);
void stw_try_other_types(stw_ladder *ladder);
