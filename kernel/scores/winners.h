/* The best places in a stretch of a bracket. */
#pragma once

#include "kernel/scores/bracket.h"

/* The places below a match, or some of those in a word. */
typedef struct {
    size_t number;
    uint64_t among;
    const stw_standing *standing;
} stw_piece;

typedef struct stw_winners {
    size_t count;

    /* How to find them. */
    const stw_bracket *bracket;
    STW_LIST(stw_piece) pieces; /* of the stretch, from its lowest place up */
    stw_standing partial[2];    /* of the words at its ends */
    size_t partial_count;
    unsigned heats;          /* those that have some */
    int16_t best[STW_HEATS]; /* in the stretch */
} stw_winners;

/* Among the feasible places from `first` on and before `end`, which are so many. They wrap round if `end` is no later
 * than `first`. They last until the next call. Returns null if some are outsiders. */
const stw_winners *stw_find_winners(const stw_bracket *bracket, size_t first, size_t end, size_t feasible);

/* The one that has so many at lower places. */
size_t stw_nth_winner(const stw_winners *winners, size_t before);
