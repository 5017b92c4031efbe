#include "planners/savings/ladder.h"

#include <string.h>

#include "planners/documents/warning_gist.h"

bool stw_is_a_step_up(const stw_ladder *ladder, const stw_alternative *alternative)
{
    return stw_is_cheaper(&alternative->footprint, &ladder->reached) &&
           stw_is_as_safe(&alternative->footprint, &ladder->reached);
}

stw_saving_row stw_row_of(const stw_ladder *ladder, const stw_alternative *alternative, const stw_footprint *before,
                          stw_saving_row row)
{
    row.change = stw_format(ladder->arena, "%s", row.change);
    row.flags = stw_copy_texts_to(ladder->arena, &alternative->flags);
    row.saving = stw_saving_between(before, &alternative->footprint);
    row.rehearsal = alternative->plan->rehearsal;
    return row;
}

void stw_add_note(stw_ladder *ladder, const char *note)
{
    STW_PUSH(ladder->arena, ladder->savings->notes, note);
}

static bool has_gist(stw_arena *arena, const stw_warnings *warnings, const char *gist)
{
    STW_EACH (warning, *warnings)
        if (strcmp(stw_gist_of_warning(arena, *warning), gist) == 0)
            return true;
    return false;
}

/* Several plans give one warning, with other counts and examples. */
void stw_keep_warnings(stw_ladder *ladder, const stw_warnings *warnings)
{
    stw_arena *arena = ladder->arena;
    stw_warnings known = stw_copy_warnings(arena, &ladder->savings->warnings);

    STW_EACH (warning, *warnings)
        if (!has_gist(arena, &known, stw_gist_of_warning(arena, *warning)))
            STW_PUSH(arena, ladder->savings->warnings, stw_format(arena, "%s", *warning));
}

void stw_build_on(stw_ladder *ladder, stw_alternative *alternative)
{
    if (ladder->top)
        stw_end_alternative(ladder->top);
    ladder->top = alternative;
    stw_keep_warnings(ladder, &alternative->plan->warnings);
}

static const char *why_no_step(const stw_footprint *tried, const stw_footprint *reached)
{
    if (tried->stuck_pods > reached->stuck_pods)
        return "would leave more pods with no node";
    if (stw_is_cheaper(tried, reached))
        return "would strand a pod in some rehearsals";
    return stw_is_cheaper(reached, tried) ? "would cost more" : "would save nothing more";
}

bool stw_climb(stw_ladder *ladder, stw_alternative *alternative, stw_saving_row row, const char *what)
{
    if (!stw_is_a_step_up(ladder, alternative)) {
        stw_add_note(ladder,
                     stw_format(ladder->arena, "%s %s", what, why_no_step(&alternative->footprint, &ladder->reached)));
        return false;
    }
    STW_PUSH(ladder->arena, ladder->savings->rows, stw_row_of(ladder, alternative, &ladder->reached, row));
    ladder->reached = alternative->footprint;
    stw_build_on(ladder, alternative);
    return true;
}
