/* What a class's counters say of many nodes at once, so that a search need not test each. A sieve only saves time: it
 * may let through a node that the filters refuse. It holds for as long as the simulation does not change. */
#pragma once

#include "kernel/simulation/simulation.h"

enum {
    STW_MOST_BARRED = 32,
    STW_MOST_MESHES = 8,
    STW_MOST_LISTED = 256
};

/* The nodes on which a mapped counter has at least this count are the only ones to pass, or the only ones not to. */
typedef struct {
    stw_counter_id counter;
    int32_t least;
    bool is_wanted;
    const stw_counter_ids *unless; /* mapped counters whose nodes are left to the filters; may be null */
} stw_mesh;

typedef struct {
    size_t barred_count, mesh_count;
    const stw_node_set *barred[STW_MOST_BARRED]; /* zones */
    stw_mesh meshes[STW_MOST_MESHES];

    /* Of the nodes before `listed_end`, only those on the list meet the pod's affinity. It rises. */
    stw_node_id listed_end;
    size_t listed_count, listed_passed;
    stw_node_id listed[STW_MOST_LISTED];
} stw_sieve;

/* For the nodes from `first` and before `end`. Returns false if none of them can take the pod. */
bool stw_make_sieve(stw_sieve *sieve, const stw_simulation *sim, const stw_class *class, stw_node_id first,
                    stw_node_id end);

/* The first node from this one on that the list does not rule out. The nodes asked about must never fall. */
static inline stw_node_id stw_skip_unlisted(stw_sieve *sieve, stw_node_id node)
{
    if (node >= sieve->listed_end)
        return node;
    while (sieve->listed_passed < sieve->listed_count && sieve->listed[sieve->listed_passed] < node)
        sieve->listed_passed++;
    return sieve->listed_passed < sieve->listed_count ? sieve->listed[sieve->listed_passed] : sieve->listed_end;
}

/* Those of a word's nodes that pass. None of them may come before a node that has been skipped to. */
uint64_t stw_sift(const stw_sieve *sieve, const stw_simulation *sim, size_t word, uint64_t nodes);

/* Those of a word's nodes whose model is in the set. A node of the census is its own model. */
static inline uint64_t stw_within(const stw_simulation *sim, const stw_node_set *set, size_t word, uint64_t nodes)
{
    if (64 * (word + 1) <= sim->snapshot->node_count)
        return nodes & stw_set_word(set, word);
    STW_EACH_BIT (node, nodes, 64 * word)
        if (!stw_set_has(set, sim->models[node]))
            nodes &= ~stw_bit(node);
    return nodes;
}
