#include "planners/down/convoys.h"

/* Gives a leader those of the `waiting` followers that need it or one another, and takes them off that list. */
static void gather_followers(stw_convoys *convoys, stw_pod_id leader, stw_ranking *waiting)
{
    const stw_snapshot *snapshot = convoys->classes.course->scene->snapshot;
    const stw_class *whole = stw_class_of(snapshot, leader);
    stw_pod_id last = leader;

    for (stw_pod_id member = leader; member != STW_NONE; member = convoys->next[member]) {
        const stw_class *provider = stw_class_of(snapshot, member);
        size_t kept = 0;

        STW_EACH (each, *waiting) {
            const stw_class *joined = stw_times_counted(provider, (stw_counter_id)each->key)
                                          ? stw_unit_with(&convoys->classes, whole, stw_class_of(snapshot, each->id))
                                          : NULL;

            if (joined) {
                whole = convoys->whole[leader] = joined;
                convoys->follows[each->id] = true;
                last = convoys->next[last] = each->id;
            } else {
                waiting->items[kept++] = *each;
            }
        }
        waiting->count = kept;
    }
}

void stw_form_convoys(stw_convoys *convoys, const stw_ranking *pods)
{
    stw_course *course = convoys->classes.course;
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_ranking *waiting = &convoys->waiting;

    STW_EACH (each, *pods) {
        const stw_class *class = stw_class_of(snapshot, each->id);

        /* All of a class's affinity counters count the same pods, so the first stands for them. */
        if (stw_is_follower(snapshot, class))
            STW_PUSH(convoys->arena, *waiting, (stw_ranked){class->constraints->affinity_counters.items[0], each->id});
    }
    if (!convoys->next && !waiting->count)
        return;
    if (!convoys->next) {
        convoys->next = stw_new_ids(convoys->arena, course->scene->census->pod_count);
        convoys->whole = STW_NEW(convoys->arena, const stw_class *, course->scene->census->pod_count);
        convoys->follows = STW_NEW(convoys->arena, bool, course->scene->census->pod_count);
    }
    STW_EACH (each, *pods) {
        convoys->next[each->id] = STW_NONE;
        convoys->whole[each->id] = NULL;
        convoys->follows[each->id] = false;
    }
    STW_EACH (each, *pods)
        if (!stw_is_follower(snapshot, stw_class_of(snapshot, each->id)))
            gather_followers(convoys, each->id, waiting);
    /* These need one another, or a pod that does not move. */
    while (waiting->count)
        gather_followers(convoys, waiting->items[--waiting->count].id, waiting);
}

static const stw_node_set *zone_of_convoy(const stw_convoys *convoys, stw_pod_id pod)
{
    while (!convoys->zones[pod] && convoys->next[pod] != STW_NONE)
        pod = convoys->next[pod];
    return convoys->zones[pod];
}

stw_batches stw_lots_of_convoys(stw_convoys *convoys, const stw_batches *lots)
{
    const stw_course *course = convoys->classes.course;
    stw_batches united = {0};
    STW_LIST(stw_pod_ids) leaders = {0}; /* by lot of those */
    stw_map places = {0};

    if (!convoys->zones)
        convoys->zones = STW_NEW(convoys->arena, const stw_node_set *, course->scene->census->pod_count);
    STW_EACH (lot, *lots)
        for (uint32_t index = 0; index < lot->count; index++)
            convoys->zones[lot->pods[index]] = lot->zone;
    STW_EACH (lot, *lots) {
        for (const stw_pod_id *pod = lot->pods; pod < lot->pods + lot->count; pod++) {
            if (convoys->follows[*pod])
                continue;

            stw_batch batch = {convoys->whole[*pod] ? convoys->whole[*pod] : lot->class, zone_of_convoy(convoys, *pod),
                               .next_in_unit = convoys->next};
            size_t *place = &STW_MAP_AT(course->arena, &places, batch.class, batch.zone)->number;

            if (!*place) {
                STW_PUSH(course->arena, united, batch);
                STW_PUSH(course->arena, leaders, (stw_pod_ids){0});
                *place = united.count;
            }
            STW_PUSH(course->arena, leaders.items[*place - 1], *pod);
        }
    }
    for (size_t index = 0; index < united.count; index++) {
        united.items[index].pods = leaders.items[index].items;
        united.items[index].count = (uint32_t)leaders.items[index].count;
    }
    return united;
}
