/* A tournament over a board's words. Each match knows how many feasible places are below it, and for each heat their
 * best sum for resources and how many have that. So a pod costs the logarithm of the nodes, and that again for each
 * word that has changed since the bracket's last use. It is for a class that has no filter but its reach and room. */
#pragma once

#include "kernel/scores/heats.h"
#include "kernel/scores/sheets.h"

/* Only matches over at most so many words have a standing, which thus fits a cache line. */
#define STW_MOST_WORDS_A_STANDING 512

/* Of some feasible places, by heat. One that has none of them has zeros. */
typedef struct {
    int16_t best[STW_HEATS];
    uint16_t ties[STW_HEATS];
} stw_standing;

typedef struct {
    uint32_t feasible;
    uint32_t stamp; /* the board's for this match, when it was played */
} stw_match;

/* Match 1 is the final, and match n is between 2n and 2n + 1. Those from the board's `leaves` on are its words. */
typedef struct stw_bracket {
    stw_board *board;
    const stw_class *class; /* the one that it serves, or null */
    stw_criteria criteria;
    stw_heats heats;
    stw_match *matches;
    stw_standing *standings; /* by match */
    size_t first_standing;   /* the lowest number that has one */

    /* Since stw_play_bracket. */
    stw_sheet *sheet;
    const stw_tiers *tiers;
} stw_bracket;

/* Call it when a word has changed, on a board that has stamps. */
void stw_stamp_matches(stw_board *board, size_t word);

/* One that serves no class. The board's open places must never change from now on. */
stw_bracket *stw_new_bracket(stw_board *board);

/* Whether most of what the bracket knows would hold for a class with these criteria. */
bool stw_is_akin(const stw_bracket *bracket, const stw_class *class, const stw_criteria *criteria);

/* Makes it serve the class. Returns false, and leaves it serving none, if that has too many heats. */
bool stw_hand_over(stw_bracket *bracket, const stw_class *class, const stw_criteria *criteria);

/* Brings it up to date. The functions that follow are right until the board changes or serves another class. */
void stw_play_bracket(stw_bracket *bracket);

static inline size_t stw_feasible_in_all(const stw_bracket *bracket)
{
    return bracket->matches[1].feasible;
}

/* How many feasible places come before this one; and the feasible place that has so many before it. */
size_t stw_feasible_before(const stw_bracket *bracket, size_t place);
size_t stw_nth_feasible(const stw_bracket *bracket, size_t before);

/* Of a word's feasible places, those among these. The second shares them out, and returns a bit for each heat set. */
stw_standing stw_standing_among(const stw_bracket *bracket, size_t word, uint64_t among);
unsigned stw_heats_among(const stw_bracket *bracket, size_t word, uint64_t among, uint64_t *by_heat);
