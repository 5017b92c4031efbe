/* The gangs that a census's pods belong to. */
#pragma once

#include "kernel/index/census.h"

/* Its rank in the order in which gangs get room: by priority, then by age, then by name. */
typedef uint32_t stw_gang_id;

typedef struct {
    const stw_gang_name *name;
    stw_pod_ids members;             /* rising */
    size_t absent;                   /* further members, which the census leaves out: gated, or on an unknown node */
    int64_t minimum, stated_minimum; /* they differ where it needs every member */
    const stw_amount *min_resources;
    int32_t priority; /* the highest of its members */
    stw_time created; /* the earliest */
    bool lacks_object, has_roles;
    bool is_barred; /* it must share a topology domain, so none of its pods is placed */
} stw_gang;

/* All zeros where there is no gang. */
typedef struct {
    STW_LIST(stw_gang) list;
    stw_gang_id *of_pod;                /* STW_NONE for a pod that is no member */
    STW_LIST(stw_str) loose_topologies; /* PodGroups that make no gang, though their pods must share a domain */
} stw_gangs;

stw_gangs stw_find_gangs(stw_arena *arena, const stw_census *census);

/* Whether the pod names a gang and counts in it, should that prove to be one. */
static inline bool stw_is_member(const stw_pod *pod)
{
    return pod->shape->gang && !stw_pod_has(pod, STW_POD_TERMINAL) && !stw_is_terminating(pod);
}

static inline bool stw_needs_every_member(const stw_gang *gang)
{
    return gang->lacks_object || gang->has_roles;
}

/* Null for a pod that is no member. */
static inline const stw_gang *stw_gang_of(const stw_gangs *gangs, stw_pod_id pod)
{
    return gangs->of_pod && gangs->of_pod[pod] != STW_NONE ? &gangs->list.items[gangs->of_pod[pod]] : NULL;
}

/* Some of a gang's members. */
typedef struct {
    const stw_gang *gang;
    stw_pod_ids pods;
} stw_squad;

typedef STW_LIST(stw_squad) stw_squads;

/* The members among these pods, gang by gang in order of rank. Within a gang the pods keep their order. */
stw_squads stw_form_squads(stw_arena *arena, const stw_gangs *gangs, const stw_pod_ids *pods);
