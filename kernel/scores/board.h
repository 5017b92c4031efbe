/* The nodes that may take pods, as columns in the order in which kube-scheduler visits them. A node's position there is
 * its place. A board mirrors one simulation, and must hear of each pod that lands or leaves. It takes no further node:
 * make another once nodes have been added.
 *
 * What it has worked out for one pod it keeps for later ones: see sheets.h, tiers.h and bracket.h. */
#pragma once

#include "kernel/base/prefetch.h"
#include "kernel/scores/members.h"
#include "kernel/simulation/simulation.h"

/* A bit for each place. Only the words from `first` and before `end` count. */
typedef struct {
    uint64_t *bits;
    size_t first, end;
} stw_places;

/* The places that have one count of some counter. */
typedef struct {
    uint64_t *places;
    int32_t count;
    uint32_t size;
} stw_tier;

/* In no order. None is empty, and none has the count 0. */
typedef STW_LIST(stw_tier) stw_tiers;

/* Candidates that are alike to every plugin but those of resources. Most pods have only a few cohorts. */
typedef struct {
    uint64_t *places; /* from the candidates' first word on */
    double raw;       /* of the plugin at work */
    int32_t total;    /* of the weighted scores that vary */
    int32_t best;     /* that, plus the highest sum for resources among its places */
    int32_t scores[STW_SCORER_COUNT];
} stw_cohort;

/* Some words of a cohort's mask. */
typedef struct {
    size_t first, words;
} stw_lap;

typedef struct {
    const stw_simulation *sim;
    stw_arena *arena;
    const stw_score_loops *loops;
    stw_members *members;
    size_t count, words;
    size_t registered;  /* the nodes that kube-scheduler knows, with a place or not */
    stw_node_id *nodes; /* by place */
    uint32_t *places;   /* by node; STW_NONE where it has none */
    stw_places all;
    uint64_t *open; /* the places that take pods now */

    uint32_t *versions;   /* by word: it rises with each change there, and is never 0 */
    uint64_t *histories;  /* by word: a byte for each of its last changes, newest lowest, with the bit of the tile */
    uint32_t *changed_in; /* by place: the version of its last change */
    uint32_t *stamps;     /* as `versions`, by match of a bracket; null until there is one */
    size_t leaves;        /* of a bracket */

    int64_t **free;                  /* by resource */
    int64_t *padding[STW_POD_SLOTS]; /* what the pods count for in NodeResourcesFit's score, beyond what they hold */
    uint64_t *with_slots;
    stw_tile *tiles;
    bool ignores_balance_before; /* as kube-scheduler 1.34 does, which scores only the balance with the pod */
    bool is_plain;               /* every place has cpu and memory, in amounts that the vector loops can take */

    /* Each is made on first use. */
    struct stw_sheet **sheets;
    size_t sheet_slots; /* a power of two */
    struct stw_tier_store *tier_store;
    STW_LIST(struct stw_bracket *) brackets;
    stw_map masks, domain_places;
    double *spread_factors; /* by a topology's size; 0 until it is needed */

    const stw_tiers *jury_tiers; /* null, but on a jury */

    /* Of the pod being scheduled. */
    stw_places candidates;
    size_t candidate_count;
    stw_places gap; /* of no bits: words in their span that have none, where a sample wraps round; else empty */
    size_t breadth; /* the words from the first place that has room to the last */
    STW_LIST(stw_cohort) cohorts; /* it only grows, so that their masks serve again */
    size_t cohort_count;
    stw_lap laps[2]; /* the words of their masks that count: all, or those on each side of the gap */
    size_t lap_count;

    /* Scratch. */
    uint64_t *spare;
    uint32_t *stale_matches; /* made with the stamps */
    struct stw_winners *winners;
    bool *seen_domains; /* all false between uses; made on the first */
} stw_board;

/* `nodes` are in order. They and the members stay the caller's. */
stw_board *stw_board_create(stw_arena *arena, const stw_simulation *sim, stw_members *members, stw_node_ids nodes,
                            size_t registered);

/* A board of one word on which cohorts can be scored, and nothing else. A node may have several places, and every
 * counter by node has these tiers. */
stw_board *stw_jury_create(const stw_board *board, stw_node_ids nodes, const stw_tiers *tiers);

/* Call it once a pod of the class has landed on the node, or left it. */
void stw_board_update(stw_board *board, const stw_class *class, stw_node_id node);

/* The places whose model is in the set. */
const uint64_t *stw_places_in(stw_board *board, const stw_node_set *set);

static inline bool stw_is_everywhere(const stw_board *board, const stw_node_set *set)
{
    return set->size == board->sim->snapshot->model_count;
}

/* Makes the candidates the open places whose model is in the set. */
void stw_find_open_in(stw_board *board, const stw_node_set *set);

/* The places of each domain, of a topology that has sets. */
const uint64_t *const *stw_places_by_domain(stw_board *board, const stw_topology *topology);

/* The places that are in some domain of the topology. */
const uint64_t *stw_places_with_key(stw_board *board, const stw_topology *topology);

/* The places that would have room for the demand with no pod on them, pod slots aside. */
const uint64_t *stw_places_large_enough(stw_board *board, const stw_demand *demand);

/* A mask of no place. It has a stride to spare, so that a loop may take those from any word on. */
static inline uint64_t *stw_new_mask(const stw_board *board)
{
    return STW_NEW(board->arena, uint64_t, board->words + STW_WORDS_A_STRIDE);
}

/* Zeroed memory that starts a cache line. */
void *stw_new_lines(const stw_board *board, size_t bytes);

/* A bit for each tile of the word that may have changed since an earlier version. */
static inline unsigned stw_tiles_changed_since(const stw_board *board, size_t word, uint32_t version)
{
    uint32_t changes = board->versions[word] - version;
    uint64_t tiles = changes > sizeof *board->histories ? UINT64_MAX : board->histories[word] << (64 - 8 * changes);

    tiles |= tiles >> 32;
    tiles |= tiles >> 16;
    return (tiles | tiles >> 8) & 0xff;
}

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

/* The candidates are to be among these words. */
static inline void stw_set_span(stw_board *board, size_t first, size_t end)
{
    board->candidates = (stw_places){board->candidates.bits, first, end};
    board->gap = (stw_places){0};
}

static inline size_t stw_words_of(stw_places places)
{
    return places.end - places.first;
}

/* The place may be STW_NONE. */
static inline bool stw_has_place(stw_places places, size_t place)
{
    return place / 64 - places.first < stw_words_of(places) && stw_has_bit(places.bits, place);
}

static inline size_t stw_count_places(const stw_board *board, stw_places places)
{
    return board->loops->count(&places.bits[places.first], stw_words_of(places));
}

/* The bits of a word whose places come before this one. */
static inline uint64_t stw_bits_before(size_t place, size_t word)
{
    return word == place / 64 ? stw_bit(place) - 1 : word < place / 64 ? UINT64_MAX : 0;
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
static inline size_t stw_nth_place(const stw_board *board, stw_places places, size_t before)
{
    return 64 * places.first + board->loops->nth(&places.bits[places.first], before);
}
