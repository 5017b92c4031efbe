#include "planners/down/precheck.h"

#include "kernel/simulation/prefetch.h"
#include "planners/scene/drain_rules.h"

/* Whether to ask its filters too, and not only its room. They must be safe to ask early, and worth the time. */
static bool asks_filters(const stw_class *class)
{
    return class->traits & STW_ONLY_GETS_STRICTER && class->constraints->conflicts.count;
}

/* Whether its conflicts could keep the class off more than a few nodes. */
static bool is_widely_barred(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (snapshot->counters.items[conflict->counter].counting != STW_COUNTED_BY_ROLL)
            return true;
    return false;
}

/* The cursor before which no host takes the class. Classes of one size and reach share one, which goes by room alone. A
 * class whose conflicts bar many nodes has its own, which goes by its filters too. */
static stw_map_value *cursor_of(stw_mover *mover, const stw_class *class, bool *is_its_own)
{
    const stw_snapshot *snapshot = mover->course->scene->snapshot;

    *is_its_own = is_widely_barred(snapshot, class) && asks_filters(class);
    if (*is_its_own)
        return STW_MAP_AT(mover->arena, &mover->cursors, class, 0);
    return STW_MAP_AT(mover->arena, &mover->cursors, class->reach, class->asks);
}

/* The first node of the area that takes the class. It is most often the very first. */
static stw_node_id first_host(const stw_simulation *sim, const stw_class *class, stw_area hosts)
{
    bool is_first =
        hosts.first < hosts.end && stw_has_bit(hosts.among, hosts.first) && stw_fits(sim, class, hosts.first);

    return is_first ? hosts.first : stw_first_fit(sim, class, hosts);
}

/* The first host with room for a pod of the class, with nothing else moved, other than the one that it is on. */
static stw_node_id first_other_host(stw_mover *mover, const stw_class *class, stw_node_id own)
{
    const stw_simulation *sim = mover->course->sim;
    stw_class bare = stw_without_constraints(class);
    bool is_its_own;
    stw_map_value *cursor = cursor_of(mover, class, &is_its_own);
    stw_area hosts = {(stw_node_id)cursor->number, (stw_node_id)sim->snapshot->node_count, mover->hosts,
                      .vacant = stw_note_vacancies(&mover->vacancies, sim, class->asks)};
    stw_node_id node = first_host(sim, is_its_own ? class : &bare, hosts);

    cursor->number = hosts.first = STW_MIN(node, hosts.end);
    if (!asks_filters(class))
        class = &bare;
    else if (!is_its_own)
        node = first_host(sim, class, hosts);
    if (node == own && node != STW_NONE) {
        hosts.first = node + 1;
        node = stw_first_fit(sim, class, hosts);
    }
    return node != STW_NONE ? node : stw_first_fit(sim, class, stw_added_nodes(sim));
}

bool stw_passes_precheck(stw_mover *mover, stw_node_id node)
{
    const stw_course *course = mover->course;
    const stw_class *last = NULL; /* replicas are neighbours, and have one answer */
    bool has_room = false;

    mover->stuck = STW_NONE;
    stw_prefetch_for_drain(course->sim, node);
    STW_EACH_POD_ON (pod, course->sim, node) {
        const stw_class *class = stw_class_of(course->scene->snapshot, pod);

        if (pod > mover->stuck || stw_drainability_of(course->scene, pod) != STW_MOVES)
            continue;
        has_room = class == last ? has_room : first_other_host(mover, class, node) != STW_NONE;
        last = class;
        mover->stuck = has_room ? mover->stuck : pod;
    }
    return mover->stuck == STW_NONE;
}

stw_node_id stw_first_roomy_host(stw_mover *mover, const stw_class *class)
{
    return first_other_host(mover, class, STW_NONE);
}

void stw_note_room_for_convoys(stw_mover *mover)
{
    STW_EACH (each, mover->pods)
        if (stw_convoy_led_by(&mover->convoys, each->id))
            stw_note_vacancies(&mover->vacancies, mover->course->sim,
                               stw_convoy_led_by(&mover->convoys, each->id)->asks);
}

stw_area stw_likely_hosts(stw_mover *mover, const stw_class *class, const uint64_t *among)
{
    bool is_its_own;

    return (stw_area){(stw_node_id)cursor_of(mover, class, &is_its_own)->number,
                      (stw_node_id)mover->course->scene->census->node_count, among,
                      .vacant = stw_vacancies_for(&mover->vacancies, class->asks)};
}
