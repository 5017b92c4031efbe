/* Changes to suppose before a question is asked. */
#pragma once

#include "kernel/state/state.h"
#include "planners/documents/diagnosis.h"
#include "planners/policy.h"

typedef struct {
    const stw_state *added; /* the objects of --add, in the state's interner; or null */
    stw_texts scales;       /* KIND/NAMESPACE/NAME=N */
    stw_texts requests;     /* KIND/NAMESPACE/NAME=RESOURCE:AMOUNT,... or recommended */
    stw_texts taints;       /* NODE:KEY[=VALUE]:EFFECT */
    stw_texts losses;       /* selectors of nodes */
} stw_what_if;

static inline bool stw_supposes_anything(const stw_what_if *what_if)
{
    return what_if->added || what_if->scales.count || what_if->requests.count || what_if->taints.count ||
           what_if->losses.count;
}

/* Changes the state, which should be a copy (stw_state_merge), and the policy, whose `now` must be set. Text that is
 * malformed or matches nothing is a failure. */
void stw_suppose(stw_arena *arena, stw_state *state, stw_policy *policy, const stw_what_if *what_if,
                 stw_warnings *warnings);

/* Call it before the state is changed in any way. */
void stw_note_unlisted_kinds(const stw_state *state, stw_policy *policy);
