#include "kernel/scores/members.h"

/* Turns each owner's number of members into the end of its part. Filing them from there downwards leaves its start. */
static void make_room(stw_arena *arena, stw_roster *roster, size_t owners)
{
    for (size_t owner = 0; owner < owners; owner++)
        roster->starts[owner + 1] += roster->starts[owner];
    roster->members = STW_NEW(arena, uint32_t, roster->starts[owners]);
}

static stw_roster classes_by_counter(stw_arena *arena, const stw_snapshot *snapshot)
{
    stw_roster roster = {.starts = STW_NEW(arena, uint32_t, snapshot->counters.count + 1)};

    STW_EACH (class, snapshot->classes)
        STW_EACH (counter, class->counted_in)
            roster.starts[*counter]++;
    make_room(arena, &roster, snapshot->counters.count);
    STW_EACH (class, snapshot->classes)
        STW_EACH (counter, class->counted_in)
            roster.members[--roster.starts[*counter]] = class->id;
    return roster;
}

static stw_roster pods_by_class(stw_arena *arena, const stw_snapshot *snapshot)
{
    stw_roster roster = {.starts = STW_NEW(arena, uint32_t, snapshot->classes.count + 1)};

    for (stw_pod_id pod = 0; pod < snapshot->census->pod_count; pod++)
        roster.starts[snapshot->class_ids[pod]]++;
    make_room(arena, &roster, snapshot->classes.count);
    for (stw_pod_id pod = 0; pod < snapshot->census->pod_count; pod++)
        roster.members[--roster.starts[snapshot->class_ids[pod]]] = pod;
    return roster;
}

stw_members *stw_listed(stw_members *members, const stw_snapshot *snapshot)
{
    if (!members->pods.starts) {
        members->classes = classes_by_counter(members->arena, snapshot);
        members->pods = pods_by_class(members->arena, snapshot);
    }
    return members;
}
