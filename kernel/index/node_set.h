/* Sets of models, which are the nodes of the state and then the templates of new ones. */
#pragma once

#include "kernel/base/bits.h"
#include "kernel/base/map.h"

typedef uint32_t stw_model_id;

/* Only the words from its first member to its last are stored, so a set of one node is one word. Equal sets have one
 * address. */
typedef struct {
    uint32_t first, end; /* word numbers */
    size_t size;
    uint64_t words[];
} stw_node_set;

static inline uint64_t stw_set_word(const stw_node_set *set, size_t word)
{
    return word - set->first < set->end - set->first ? set->words[word - set->first] : 0;
}

static inline bool stw_set_has(const stw_node_set *set, stw_model_id model)
{
    return (stw_set_word(set, model / 64) & stw_bit(model)) != 0;
}

static inline bool stw_sets_overlap(const stw_node_set *one, const stw_node_set *other)
{
    for (size_t word = one->first; word < one->end; word++)
        if (stw_set_word(one, word) & stw_set_word(other, word))
            return true;
    return false;
}

/* Makes sets, one at a time, and remembers what it has made. */
typedef struct {
    stw_arena *arena;
    const stw_node_set *all, *none;
    uint64_t *draft;
    uint32_t draft_first, draft_end;
    stw_map by_content, intersections, unions;
} stw_set_maker;

void stw_set_maker_start(stw_set_maker *maker, stw_arena *arena, size_t model_count);

/* These add members to the draft. */
void stw_draft_add(stw_set_maker *maker, stw_model_id model);
void stw_draft_add_set(stw_set_maker *maker, const stw_node_set *set);

/* Returns the draft as a set, and starts an empty one. */
const stw_node_set *stw_draft_finish(stw_set_maker *maker);

/* The draft must be empty. */
const stw_node_set *stw_intersect(stw_set_maker *maker, const stw_node_set *one, const stw_node_set *other);
const stw_node_set *stw_unite(stw_set_maker *maker, const stw_node_set *one, const stw_node_set *other);
const stw_node_set *stw_complement(stw_set_maker *maker, const stw_node_set *set);
