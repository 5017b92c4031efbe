/* A snapshot under construction: what the filters may use while they prepare. */
#pragma once

#include "kernel/index/selector_index.h"
#include "kernel/snapshot/snapshot.h"

/* A set of pods, as the terms that must all select them. */
typedef struct {
    const stw_affinity_term *terms;
    size_t term_count;
    stw_str only_namespace; /* in place of the terms' own namespaces, if not null */
    bool is_incoming;       /* the terms are those of the pod being placed */
    bool skips_terminating;
    stw_counter_id counter; /* STW_NONE until someone reads it */
} stw_query;

typedef struct {
    STW_LIST(stw_query) queries;
    stw_selector_index index;
} stw_queries;

/* An anti-affinity term, with what anti_affinity.c has worked out about it. */
typedef struct stw_repellent stw_repellent;

/* A class's default spreads. */
typedef struct {
    const stw_spread *hard, *soft;
} stw_defaults;

struct stw_builder {
    stw_arena *arena;
    stw_snapshot *snapshot;
    const stw_state *state;
    stw_node_index index;
    stw_map memos, tokens;
    stw_numbers found;

    stw_queries counted;       /* the pods of each are in its counter */
    stw_queries anti_affinity; /* each anti-affinity term, or family of them; its counter has the pods that hold it */
    STW_LIST(stw_repellent *) repellents;

    stw_devices *devices; /* the snapshot's */
    stw_map pvcs, shelves, reservations;
    stw_selector_index service_index; /* of `services` */
    const stw_service **services;
    stw_defaults *defaults; /* by class; null if no profile has any that are read */
    bool has_shelves;
    bool is_sealed; /* true in a thread's copy, in a parallel loop: its maps are only read */
};

/* One word that stands for a pair of words, so that a map's key can be longer than two. Once the builder is sealed, a
 * new pair gets a word that is in no key. */
uintptr_t stw_token_words(stw_builder *builder, uintptr_t first, uintptr_t second);
#define STW_TOKEN(builder, first, second) stw_token_words(builder, (uintptr_t)(first), (uintptr_t)(second))

/* A cache for the filters: the place of the value for this topic and key, zero at first. The pointer lasts until the
 * next memo is added. So that no two callers share an entry, the topic, or a token in the key, is an address of the
 * caller's own. */
#define STW_MEMO(builder, topic, key) STW_MAP_AT((builder)->arena, &(builder)->memos, topic, key)

/* A term's memo is keyed by its selector and by this token, which stands for the topic and the term's other fields. Few
 * terms differ in those, so few tokens are made. */
uintptr_t stw_rest_of_term(stw_builder *builder, const void *topic, const stw_affinity_term *term);

/* The class's constraints, to add to. */
stw_constraints *stw_constraints_of(stw_builder *builder, stw_class *class);

stw_counter_id stw_add_counter(stw_builder *builder, const stw_topology *topology, const stw_node_set *scope);

/* Keeps the class off the domains where the counter of this topic and key, made on first use, is not zero. */
void stw_add_conflict(stw_builder *builder, stw_class *class, const void *topic, uintptr_t key,
                      const stw_topology *topology, stw_refusal refusal);

/* Counts the class's pods in the counter of this topic and key, if anyone has made it. */
void stw_count_in(stw_builder *builder, stw_class *class, const void *topic, uintptr_t key);

/* A namespace that the state lacks has the one label that all have. */
const stw_label *stw_namespace_labels(stw_builder *builder, stw_str name);

void stw_add_query(stw_builder *builder, stw_queries *queries, stw_query query);
bool stw_query_takes(stw_builder *builder, const stw_query *query, const stw_class *class);

/* Sets builder->found to the numbers of the queries that take the class's pods. */
void stw_find_queries(stw_builder *builder, const stw_queries *queries, const stw_class *class);

/* One of the two lists of default constraints in the class's profile, with the selector that its Services and
 * controller give them. Null for a class that has constraints of its own, or no such selector. */
const stw_spread *stw_default_spreads(stw_builder *builder, const stw_class *class, const stw_spread *defaults);

/* The steps of the build that have files of their own. */
void stw_start_devices(stw_builder *builder);
void stw_sort_into_classes(stw_builder *builder);
void stw_find_demands(stw_builder *builder);
void stw_find_devices(stw_builder *builder);
void stw_add_device_columns(stw_builder *builder, stw_want_maker *maker);
void stw_start_default_spreads(stw_builder *builder);
void stw_look_up_default_spreads(stw_builder *builder, const stw_class *class);
void stw_look_up_pvcs(stw_builder *builder, stw_class *class);
void stw_resolve_pvcs(stw_builder *builder, stw_class *class);
void stw_find_attach_points(stw_builder *builder);
