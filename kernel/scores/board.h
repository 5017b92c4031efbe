/* The nodes that may take pods, as columns in the order in which kube-scheduler visits them. A node's position there is
 * its place. A board mirrors one simulation, and must hear of each pod that lands or leaves. It takes no further node:
 * make another once nodes have been added.
 *
 * What it has worked out for one pod it keeps for the next, a word of 64 places at a time, until a pod lands there. */
#pragma once

#include "kernel/simulation/simulation.h"

/* The cpu or the memory of each place. */
typedef struct {
    double *allocatable, *reciprocal;
    double *held, *padded; /* by the pods there, without and with their padding */
} stw_usage_columns;

/* A plugin's scores for the request that it last saw. */
typedef struct {
    const void *profile, *request;
    int16_t *scores;
    uint32_t *versions; /* by word: the board's, when those scores were right */
} stw_kept_scores;

/* The places of each count of one counter, from 1 up. An entry may be null. */
typedef STW_LIST(uint64_t *) stw_tiers;

/* Candidates that are alike to every plugin but those of resources. Most pods have only a few cohorts. */
typedef struct {
    uint64_t *places;
    double raw; /* of the plugin at work */
    int32_t scores[STW_SCORER_COUNT];
    int32_t best; /* the highest total among its places */
} stw_cohort;

typedef struct {
    const stw_simulation *sim;
    stw_arena *arena;
    const stw_score_loops *loops;
    size_t count, words;
    size_t registered;    /* the nodes that kube-scheduler knows, with a place or not */
    stw_node_id *nodes;   /* by place */
    uint32_t *places;     /* by node; STW_NONE where it has none */
    uint64_t *open;       /* the places that take pods now */
    uint32_t *versions;   /* by word: it rises with each change there, and is never 0 */
    uint32_t *changed_in; /* by place: the version of its last change */

    int64_t **free; /* by resource */
    uint64_t *with_slots;
    stw_usage_columns usage[STW_POD_SLOTS];
    int32_t *balance;            /* of cpu and memory, from 0 to 100 */
    bool ignores_balance_before; /* as kube-scheduler 1.34 does, which scores only the balance with the pod */
    bool is_plain;               /* every place has cpu and memory, in amounts that the vector loops can take */

    stw_kept_scores kept_fit, kept_balance;
    stw_map masks, rooms, tiers, domain_places; /* by set, demand, counter and topology; each made on first use */
    double *spread_factors;                     /* by a topology's size; 0 until it is needed */
    size_t kept_bytes;

    /* Of the pod being scheduled. */
    stw_places candidates;
    size_t candidate_count;
    STW_LIST(stw_cohort) cohorts; /* it only grows, so that their masks serve again */
    size_t cohort_count;

    /* Scratch. */
    uint64_t *spare;
    stw_tiers spare_tiers; /* only the first `spare_tiers.count` are in use; the masks of the others serve again */
    size_t spare_tiers_made;
    bool *seen_domains; /* all false between uses; made on the first */
} stw_board;

/* `nodes` are in order, and stay the caller's. */
stw_board *stw_board_create(stw_arena *arena, const stw_simulation *sim, stw_node_ids nodes, size_t registered);

/* Call it once a pod of the class has landed on the node, or left it. */
void stw_board_update(stw_board *board, const stw_class *class, stw_node_id node);

/* The places whose model is in the set. */
const uint64_t *stw_places_in(stw_board *board, const stw_node_set *set);

/* The places that are in some domain of the topology. */
const uint64_t *stw_places_with_key(stw_board *board, const stw_topology *topology);

/* The places that would have room for the demand with no pod on them, pod slots aside. */
const uint64_t *stw_places_large_enough(stw_board *board, const stw_demand *demand);

/* Whether the board may keep so many bytes more. If so, they are counted. */
bool stw_may_keep(stw_board *board, size_t bytes);

#define STW_EACH_WORD(word, places) for (size_t word = (places).first; word < (places).end; word++)

/* Runs with `place` as each place whose bit is set. */
#define STW_EACH_PLACE(place, places)    \
    STW_EACH_WORD (place##_word, places) \
        STW_EACH_BIT (place, (places).bits[place##_word], 64 * place##_word)

/* These bits, over the words that the candidates span. */
static inline stw_places stw_beside_candidates(const stw_board *board, uint64_t *bits)
{
    return (stw_places){bits, board->candidates.first, board->candidates.end};
}

static inline size_t stw_count_places(stw_places places)
{
    size_t count = 0;

    STW_EACH_WORD (word, places)
        count += stw_count_bits(places.bits[word]);
    return count;
}

/* Narrows the places to the words that have one, which spares every later pass the others. */
static inline void stw_trim_places(stw_places *places)
{
    while (places->first < places->end && !places->bits[places->first])
        places->first++;
    while (places->first < places->end && !places->bits[places->end - 1])
        places->end--;
}

/* The place that has so many before it. */
static inline size_t stw_nth_place(stw_places places, size_t before)
{
    const uint64_t *word = &places.bits[places.first];

    for (; stw_count_bits(*word) <= before; word++)
        before -= stw_count_bits(*word);

    uint64_t bits = *word;

    while (before--)
        bits &= bits - 1;
    return 64 * (size_t)(word - places.bits) + (size_t)__builtin_ctzll(bits);
}

/* What the pods on a node count for in NodeResourcesFit's score, beyond what they hold. */
int64_t stw_padding_on(const stw_simulation *sim, stw_node_id node, uint32_t resource);
