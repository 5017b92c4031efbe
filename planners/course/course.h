/* One course of action: a simulation, and the steps that led to it, in the order in which they replay. Each strategy
 * works on a copy of its own. Steps are only ever taken through the filters, so every course is legal. */
#pragma once

#include "kernel/filters/volume_binding.h"
#include "kernel/search/room_index.h"
#include "kernel/search/search.h"
#include "planners/scene/karpenter/launches.h"

typedef struct {
    stw_pod_id pod;
    stw_node_id node;
} stw_landing;

typedef STW_LIST(stw_landing) stw_landings;

typedef struct {
    size_t placement; /* its index */
    stw_volume_choice choice;
} stw_bound_pvc;

typedef struct {
    stw_node_id node;
    size_t first_move, move_count;
    stw_pod_id held_back; /* the first pod whose spread holds only once the Node is deleted, or STW_NONE */
    int64_t wave;         /* 0 leaves it to the budgets */
} stw_departure;

/* A pod that has made way for another. Those of one landing follow each other. */
typedef struct {
    stw_pod_id pod;
    stw_landing for_landing;
    bool is_first;
} stw_victim;

typedef struct {
    bool is_prepaid; /* it comes in any case */
    int stage;
    const stw_total *held; /* only if this course has had a NodePool launch it: what the pool then held */
} stw_added_node;

typedef struct {
    const stw_scene *scene;
    stw_arena *arena;
    stw_simulation *sim;
    stw_limit_usage usage;
    STW_LIST(stw_added_node) added;
    int stage; /* of the next node that is added */

    uint8_t *landings; /* by pod: how often it has been placed or moved; twice only in a trial, or as a victim */
    stw_landings placements;
    STW_LIST(stw_bound_pvc) bound_pvcs;
    STW_LIST(stw_departure) departures;
    stw_landings moves;
    STW_LIST(stw_victim) victims;

    stw_room_indexes room_indexes; /* with `cursors`, where settle.c has found no room */
    stw_map cursors;
    stw_map prospects;          /* the offerings that grow.c has ranked */
    stw_set_maker *sets;        /* made on first use */
    stw_volume_choices choices; /* scratch, as is the next */
    stw_parties parties;
    stw_arena **arenas;   /* see stw_arenas_of */
    stw_str *added_names; /* by added node, once the course is recorded */
} stw_course;

/* A course with no steps yet. */
stw_course *stw_course_start(stw_arena *arena, const stw_scene *scene);

/* The copy cannot undo the steps so far. */
stw_course *stw_course_copy(stw_arena *arena, const stw_course *course);

/* Lets another thread read the course, with memory and caches of its own. Neither may then take a step. */
stw_course *stw_course_view(stw_arena *arena, const stw_course *course);

/* By worker, for a loop of stw_threads_for threads. They last as long as the course's own, which is the first. */
stw_arena *const *stw_arenas_of(stw_course *course);

typedef struct {
    stw_mark mark;
    size_t nodes, placements, bound_pvcs, departures, moves, victims;
} stw_checkpoint;

stw_checkpoint stw_course_mark(const stw_course *course);
void stw_course_undo(stw_course *course, stw_checkpoint checkpoint);

/* The models that both sets have. The same two give one address. */
const stw_node_set *stw_common_models(stw_course *course, const stw_node_set *one, const stw_node_set *other);

/* Adds a node of the offering, which the limits allow. */
stw_node_id stw_open(stw_course *course, stw_offering_id offering);

/* Adds a node of the offering, if the limits allow it and it takes a pod of the class. Else returns STW_NONE. */
stw_node_id stw_open_for(stw_course *course, stw_offering_id offering, const stw_class *class);

/* Whether the offering's next node might take a pod of the class, going by its limits, its labels and its size. */
bool stw_next_node_may_take(const stw_course *course, stw_offering_id offering, const stw_class *class);

/* As stw_next_node_may_take, and its autoscaler would add the node for that pod, or it comes in any case. */
bool stw_may_open_for(const stw_course *course, stw_offering_id offering, const stw_class *class);

/* Whether a node's NodePool would still have launched it with one more pod, of this class. True of any other node. */
bool stw_may_join(stw_course *course, stw_node_id node, const stw_class *class);

/* The next node of the search that the class may join, or STW_NONE. */
stw_node_id stw_next_to_join(stw_course *course, stw_search *search);

/* Under --consolidate a removal gives its NodePool room, which may then come before a lighter one. This says whether,
 * after the last removal, each node that a pool has launched still has a pod that no heavier one would take. */
bool stw_still_obeys_weights(const stw_course *course);

/* Places a pod that fits the node, and binds its claims. */
void stw_place(stw_course *course, stw_pod_id pod, stw_node_id node);

/* Takes a pod off its node, if it is on one, for the landing that follows. */
void stw_preempt(stw_course *course, stw_victim victim);

/* Removes a node, whose moves follow. */
void stw_depart(stw_course *course, stw_node_id node);

/* Lands a pod of the last node removed on a node that it fits. */
void stw_move_pod(stw_course *course, stw_pod_id pod, stw_node_id node);

/* Whether the course has placed or moved a pod onto the node. Such pods come first in its list. */
static inline bool stw_has_had_a_landing(const stw_course *course, stw_node_id node)
{
    stw_pod_id newest = course->sim->first_resident[node];

    return newest != STW_NONE && course->landings[newest];
}

/* The offering of a node, old or added. */
static inline stw_offering_id stw_offering_in(const stw_course *course, stw_node_id node)
{
    return stw_offering_of_model(course->scene, course->sim->models[node]);
}

/* The name of a node, old or added, of a course that has been recorded. */
static inline stw_str stw_name_of(const stw_course *course, stw_node_id node)
{
    size_t existing = course->scene->census->node_count;

    return node < existing ? course->scene->census->nodes[node]->key : course->added_names[node - existing];
}

/* Takes further steps on its own copy of a course. `number`, from 0, says which strategy to follow. */
typedef void stw_strategy(stw_course *course, size_t number, const void *context);

/* Whether one course is better than another. */
typedef bool stw_preference(const stw_course *course, const stw_course *other);

/* Runs the strategies from `first` and before `end` side by side, each on a copy of `start`. Returns the best of their
 * courses and `best`, which may be null; the earliest in a tie. */
stw_course *stw_race(const stw_course *start, stw_course *best, size_t first, size_t end, stw_strategy *strategy,
                     stw_preference *is_better, const void *context);
