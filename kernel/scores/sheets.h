/* A sheet says, for one request of resources, which places have room for it and what they score by those. Classes that
 * request the same share one. A board keeps many, and a sheet catches up only with the tiles that have changed since,
 * and only in the words that are asked for. */
#pragma once

#include "kernel/scores/board.h"

typedef struct stw_sheet {
    uint32_t request; /* the number in its classes' preferences; 0 for none */
    stw_rating rating;
    unsigned unrated; /* a bit for each plugin of resources that the rating cannot stand for */
    bool needs_more;  /* than the rating says: another resource, devices, or such a plugin */

    uint32_t *versions; /* by word: the board's, when the sheet was right there */
    uint64_t *room;     /* the devices count too, if those are each node's own */
    uint16_t *sums;     /* of the weighted scores of fit and balance; right for places with room, if those are light */

    size_t searched; /* the words that a bracket could have spared its pods, since one last did */
} stw_sheet;

/* Whether the weights of fit and balance are light enough for a sheet's sums. */
static inline bool stw_has_light_weights(const stw_profile *profile)
{
    return profile->weights[STW_BY_FIT] + profile->weights[STW_BY_BALANCE] <= STW_GREATEST_PLAIN_WEIGHT;
}

/* It is the class's until the next call. */
stw_sheet *stw_sheet_for(stw_board *board, const stw_class *class);

void stw_catch_up(stw_board *board, const stw_class *class, stw_sheet *sheet, size_t word);

/* Starts to fetch what the next function reads. */
void stw_prefetch_sheet(const stw_board *board, const stw_sheet *sheet, size_t word);

/* Those of a word's places that have room for the class. Their sums are then right. */
static inline uint64_t stw_roomy_among(stw_board *board, const stw_class *class, stw_sheet *sheet, size_t word,
                                       uint64_t places)
{
    if (sheet->versions[word] != board->versions[word] && places)
        stw_catch_up(board, class, sheet, word);
    return sheet->room[word] & places;
}
