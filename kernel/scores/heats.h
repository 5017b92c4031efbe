/* A class's places, in so few heats that a bracket can follow each. Those of one heat score alike in every plugin but
 * those of resources, whatever pods land: they are in one division, by the nodes themselves, and have one count of the
 * class's only counter by node. Under the default spread, a heat is a zone's nodes with so many pods of the service. */
#pragma once

#include "kernel/scores/tiers.h"

enum {
    STW_HEATS = 16,
    STW_OUTSIDERS = STW_HEATS - 1, /* the heat of the places whose count is too high for any other */
    STW_MOST_CRITERIA = 32
};

/* What tells a class's places apart. */
typedef struct {
    const stw_node_set *sets[STW_MOST_CRITERIA]; /* its reach first; null past the last */
    stw_counter_id by_node;                      /* may be STW_NONE */
} stw_criteria;

/* Returns false if the scores of the class read more than such criteria can hold. */
bool stw_find_criteria(const stw_board *board, const stw_class *class, stw_criteria *criteria);

/* Heat number n is division n % `divisions` with the count n / `divisions`. All zeros is ready for stw_divide. */
typedef struct {
    size_t divisions;
    STW_LIST(uint64_t) places; /* by word and division; only the open ones in the reach */
    stw_board *jury;           /* a board with one place for each heat, on which the plugins score them all */
} stw_heats;

/* They then serve any class with the same sets. Returns false if there are too many, or none. It uses the candidates.
 */
bool stw_divide(stw_board *board, const stw_criteria *criteria, stw_heats *heats);

/* Shares out some places of a word by heat. Returns a bit for each heat that it has set. */
unsigned stw_sort_into_heats(const stw_heats *heats, const stw_tiers *tiers, size_t word, uint64_t places,
                             uint64_t *by_heat);

/* For so many candidates in these heats, which are no outsiders: sets the total of each, less what never varies. */
void stw_score_heats(const stw_heats *heats, const stw_class *class, unsigned present, size_t candidates,
                     int32_t *totals);
