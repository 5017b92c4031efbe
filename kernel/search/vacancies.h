/* For each rough size, the nodes of the census that had room for it. In a cluster that is packed full, these let a
 * search pass over nearly every node. They hold for as long as no node gains room. */
#pragma once

#include "kernel/simulation/simulation.h"

/* Of 64 nodes. */
typedef struct {
    uint64_t nodes; /* a bit for each that had room */
    size_t next;    /* the first word from this one on that has any, or the number of words */
} stw_vacant_word;

/* Starts with just its arena. */
typedef struct {
    stw_arena *arena;
    stw_map by_size;
    stw_map by_amount; /* of one resource: a bit for each node that had so much */
} stw_vacancies;

/* By word, the nodes that may have room for the demand; null if none of its rough size has been noted. */
const stw_vacant_word *stw_vacancies_for(const stw_vacancies *vacancies, const stw_demand *demand);

/* The same, but a size that is new is noted as the simulation stands now. */
const stw_vacant_word *stw_note_vacancies(stw_vacancies *vacancies, const stw_simulation *sim,
                                          const stw_demand *demand);

/* An amount, rounded down to four significant bits. Demands that agree so far share what is known of the full nodes. */
static inline int64_t stw_roughly(int64_t amount)
{
    int dropped = 64 - __builtin_clzll((uint64_t)amount | 1) - 4;

    return dropped > 0 ? amount >> dropped << dropped : amount;
}
