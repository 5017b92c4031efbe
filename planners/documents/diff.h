/* The answer of `diff`. */
#pragma once

#include "planners/documents/diagnosis.h"

/* What one Plan says of one thing, such as "node", "n1", "removed in wave 2". */
typedef struct {
    const char *topic, *subject, *words;
    size_t rank; /* of the topic */
} stw_fact;

/* By rank and subject, with each pair of those once. */
typedef struct {
    STW_LIST(stw_fact) list;
    uint64_t silent_ranks; /* a bit for each topic that the release which wrote the plan did not know */
} stw_facts;

typedef struct {
    const char *topic, *subject;
    const char *before, *after; /* one is null where that plan says nothing of it */
} stw_difference;

typedef struct {
    STW_LIST(stw_difference) list; /* in the order of the facts */
    stw_warnings warnings;
} stw_diff;

int stw_by_rank_and_subject(const stw_fact *one, const stw_fact *other);

stw_diff stw_compare_facts(stw_arena *arena, const stw_facts *before, const stw_facts *after);
