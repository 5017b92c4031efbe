/* Running the filters: on one node, on all of them to count the refusals, or until some node takes the pod. Only a
 * placeable class may be asked about. */
#pragma once

#include "kernel/search/sieve.h"
#include "kernel/search/vacancies.h"

/* A stand-in for the class that has only its reach, its requests and its local devices, and so fits wherever the real
 * one could. */
stw_class stw_without_constraints(const stw_class *class);

/* Whether the node is present, and takes a pod of the class. */
bool stw_fits(const stw_simulation *sim, const stw_class *class, stw_node_id node);

/* The first refusal in kube-scheduler's order, for a class that has passed the prefilter. */
stw_refusal stw_first_refusal(const stw_simulation *sim, const stw_class *class, stw_node_id node);

typedef struct {
    size_t present, fitting;
    size_t refused[STW_REFUSAL_COUNT]; /* each node under its first refusal */
    size_t *lacking;                   /* by resource: the nodes under STW_INSUFFICIENT that lack it */
    uint64_t *fits;                    /* a bit for each node */
} stw_survey;

/* Leaves a survey of so many nodes, of which none fits or refuses yet. */
void stw_clear_survey(const stw_simulation *sim, stw_survey *survey, size_t present);

/* Tries every node. The caller gives `lacking` and `fits` their room. */
void stw_survey_nodes(const stw_simulation *sim, const stw_class *class, stw_survey *survey);

/* For one word of 64 nodes: an upper bound on what any of those searched has free. */
typedef struct {
    int64_t cpu, memory;
} stw_ceiling;

/* The nodes from `first` and before `end`. */
typedef struct {
    stw_node_id first, end;
    const uint64_t *among; /* if not null, only these */

    /* Either may be null. Both are by word, are only for nodes of the census, and only save time. */
    const stw_vacant_word *vacant;
    const stw_ceiling *ceilings;
} stw_area;

static inline stw_area stw_all_nodes(const stw_simulation *sim)
{
    return (stw_area){.end = (stw_node_id)sim->node_count};
}

static inline stw_area stw_added_nodes(const stw_simulation *sim)
{
    return (stw_area){.first = (stw_node_id)sim->snapshot->node_count, .end = (stw_node_id)sim->node_count};
}

/* A walk over the nodes that take a pod. The simulation must not change during it. */
typedef struct {
    const stw_simulation *sim;
    const stw_class *class;
    const stw_node_set *bounds; /* its reach, or the few nodes of one of its volumes */
    stw_area left;
    uint64_t roomy; /* the nodes with room in the word last scanned that are yet to be tested */
    stw_sieve sieve;
} stw_search;

void stw_search_start(stw_search *search, const stw_simulation *sim, const stw_class *class, stw_area area);

/* The next node that takes the pod, or STW_NONE. */
stw_node_id stw_search_next(stw_search *search);

/* The first node of such a search. */
stw_node_id stw_first_fit(const stw_simulation *sim, const stw_class *class, stw_area area);
