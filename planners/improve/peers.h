/* The pods that scale-up has placed, as the improving search sees them. */
#pragma once

#include "planners/binpack/axes.h"
#include "planners/course/course.h"
#include "planners/tuning/improving.h"

typedef enum {
    STW_ROAMS,
    STW_ANCHORED, /* others count on its being where it is, so it leaves only a node that is given up */
    STW_PINNED
} stw_mobility;

/* Pods that the search treats alike: those of one class, or of all that have only the same requests and reach. */
typedef struct {
    stw_extent size;     /* in whole units, rounded up */
    stw_extent per_size; /* its inverse; vast where the pod asks for nothing */
    const stw_node_set *reach;
    const stw_node_set *zone; /* if not null, they keep to these nodes */
    float value;              /* the least that one costs on a new node */
    float worth;              /* what a node gains by taking one: its value, and more for one that is hard to place */
    uint32_t loose;           /* how many are on no node */
    uint32_t position;        /* among the peers that have some loose */
    stw_mobility mobility;
    bool has_rules;   /* more than size and reach decides where they fit, or they matter to others */
    bool is_solitary; /* no node holds two */
    bool lands_early; /* they count in a crowded spread over hosts */

    const stw_class *class;
    stw_counter_ids counted_in; /* only those that some placed pod reads */
    stw_offering_ids menu;      /* the offerings within reach that could be bought at the start */
} stw_peers;

/* What the placed pods read a counter for. */
typedef struct {
    bool is_read;
    bool is_sought;      /* by an affinity term */
    bool is_crowded;     /* a spread that is only legal in some orders, and so has no window */
    bool bars_new_zones; /* of nodes: an empty zone would break some spread */

    /* A spread's window. While each domain ends with a count within it, there is an order that keeps the rule. */
    bool has_window;
    int32_t floor, ceiling;
    int32_t spare; /* the loose pods, less those that must go back to a domain that is under the floor */
} stw_counter_use;

typedef struct {
    stw_axes axes; /* each unit is a power of two, so that sums of sizes are exact */
    STW_LIST(stw_peers) peers;
    uint32_t *of_placement; /* the peers of each that `best` has beyond `start` */
    stw_counter_use *uses;  /* by counter */
} stw_cargo;

/* Sorts the pods that `best` has placed beyond `start`. If `is_wary`, a pod is pinned unless the search foresees every
 * refusal that its move could bring. */
stw_cargo stw_sort_cargo(stw_arena *arena, const stw_course *start, const stw_course *best, bool is_wary);

/* A node's free room, in whole units, rounded down. `free` has an amount for each axis. */
stw_extent stw_room_in_units(const stw_axes *axes, const int64_t *free);

static inline bool stw_may_run_on(const stw_peers *peers, stw_model_id model)
{
    return stw_set_has(peers->reach, model) && (!peers->zone || stw_set_has(peers->zone, model));
}

/* How many of the pods would fit the room, as a real number. Rounding can make it too high by a hair. */
static inline float stw_times_within(const stw_peers *peers, const stw_extent *room)
{
    float times[STW_AXES];

    for (int axis = 0; axis < STW_AXES; axis++)
        times[axis] = (room->on[axis] + 0.5F) * peers->per_size.on[axis];

    float first = STW_MIN(times[0], times[1]), second = STW_MIN(times[2], times[3]);

    return STW_MIN(first, second);
}

static inline stw_extent stw_plus(stw_extent sum, float times, const stw_extent *size)
{
    for (int axis = 0; axis < STW_AXES; axis++)
        sum.on[axis] += times * size->on[axis];
    return sum;
}
