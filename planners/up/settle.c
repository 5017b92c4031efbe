#include "planners/up/settle.h"

#include "kernel/filters/filter.h"
#include "kernel/search/room_index.h"
#include "kernel/search/search.h"
#include "kernel/search/tightest_fit.h"
#include "planners/tuning.h"

stw_node_id stw_first_to_join(stw_course *course, const stw_class *class, stw_node_id first, stw_node_id end)
{
    stw_area area = {.first = first, .end = end};
    stw_search search;

    if (!course->scene->pools.count)
        return stw_first_fit(course->sim, class, area);
    stw_search_start(&search, course->sim, class, area);
    return stw_next_to_join(course, &search);
}

void stw_place_next(stw_course *course, stw_batch *batch, stw_node_id node)
{
    stw_pod_id pod = stw_take(batch);

    stw_place(course, pod, node);
    while (batch->next_in_unit && (pod = batch->next_in_unit[pod]) != STW_NONE) {
        const stw_class *class = stw_class_of(course->scene->snapshot, pod);

        if (stw_fits(course->sim, class, node) && stw_may_join(course, node, class))
            stw_place(course, pod, node);
    }
}

/* `cursor` moves past the nodes that have refused the class for good. */
static stw_node_id find_node(stw_course *course, const stw_class *class, stw_node_id *cursor, stw_node_id end)
{
    if (class->constraints->waiting_pvcs.count) {
        stw_node_id tightest = stw_tightest_fit(course->sim, class, *cursor, end, &course->choices);

        return tightest == STW_NONE || stw_may_join(course, tightest, class)
                   ? tightest
                   : stw_first_to_join(course, class, *cursor, end);
    }

    stw_node_id node = stw_first_to_join(course, class, *cursor, end);

    if (!stw_depends_on_order(class))
        *cursor = node == STW_NONE ? end : node;
    return node;
}

/* Whether a node that refuses the class can change its mind only through the class's spreads. */
static bool waits_only_for_spreads(const stw_class *class)
{
    return class->constraints->spreads.count && !class->constraints->affinity_counters.count &&
           !(class->filters & ~STW_FILTERS_OF_COUNTERS) && !class->constraints->pvcs.count;
}

/* A number for what the class's spreads allow: which zones, and how many pods in any other domain. */
static uint64_t state_of_spreads(const stw_simulation *sim, const stw_class *class)
{
    uint64_t state = 0;

    STW_EACH (rule, class->constraints->spreads) {
        const stw_topology *topology = sim->snapshot->counters.items[rule->pods].topology;
        int64_t most = stw_most_before_skew(sim, rule);
        uint64_t allowed = topology->sets ? 0 : (uint64_t)most;

        for (uint32_t zone = 0; topology->sets && zone < topology->domain_count; zone++)
            allowed |= stw_count_in_domain(&sim->counts, sim->snapshot, rule->pods, zone) <= most ? stw_bit(zone) : 0;
        state = (state + allowed) * 0x9e3779b97f4a7c15U;
    }
    return state;
}

/* As find_node, for a pod that has been refused by all nodes before the cursor. A node that has refused a pod with
 * spreads does so again whenever they allow the same, so there is a cursor for each such state. */
static stw_node_id find_next_node(stw_course *course, const stw_class *class, stw_node_id *cursor, stw_node_id end)
{
    if (!waits_only_for_spreads(class))
        return find_node(course, class, cursor, end);

    stw_map_value *known = STW_MAP_AT(course->arena, &course->cursors, class, state_of_spreads(course->sim, class));
    stw_node_id first = STW_MAX(*cursor, (stw_node_id)known->number);
    stw_node_id node = first < end ? stw_first_to_join(course, class, first, end) : STW_NONE;

    known->number = STW_MAX(known->number, STW_MIN(node, end));
    return node;
}

static stw_node_id find_prepaid_node(stw_course *course, const stw_class *class, stw_node_id *cursor)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count, node;
    stw_search search;

    stw_search_start(&search, course->sim, class,
                     (stw_area){.first = *cursor, .end = (stw_node_id)course->sim->node_count});
    while ((node = stw_search_next(&search)) != STW_NONE && !course->added.items[node - existing].is_prepaid)
        continue;
    if (!stw_depends_on_order(class))
        *cursor = node == STW_NONE ? (stw_node_id)course->sim->node_count : node;
    STW_EACH_OFFERING (offering, course->scene) {
        if (node != STW_NONE)
            break;
        if (stw_is_next_prepaid(&course->usage, offering))
            node = stw_open_for(course, offering, class);
    }
    return node;
}

/* The first node of the census that may have room for the class. Room only shrinks while pods are being placed, so a
 * node that was too full once can be skipped for every class of that size and reach. */
static stw_node_id first_with_room(stw_course *course, const stw_class *class)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count;
    const stw_room_index *index = stw_room_index_for(&course->room_indexes, course->sim, class->reach);

    if (index && !stw_may_have_room(index, class->asks))
        return existing;

    stw_map_value *cursor = STW_MAP_AT(course->arena, &course->cursors, class->reach, class->asks);
    stw_class bare = stw_without_constraints(class);
    stw_node_id node =
        stw_first_fit(course->sim, &bare, (stw_area){.first = (stw_node_id)cursor->number, .end = existing});

    return (stw_node_id)(cursor->number = STW_MIN(node, existing));
}

/* The same among the added nodes, where they are many. Its cursor has the other's key, reversed. */
static stw_node_id first_added_with_room(stw_course *course, const stw_class *class)
{
    stw_area added = stw_added_nodes(course->sim);

    if (added.end - added.first < STW_MANY_ADDED_NODES)
        return added.first;

    stw_map_value *cursor = STW_MAP_AT(course->arena, &course->cursors, class->asks, class->reach);
    stw_class bare = stw_without_constraints(class);

    added.first = STW_MAX(added.first, (stw_node_id)cursor->number);

    stw_node_id node = stw_first_fit(course->sim, &bare, added);

    return (stw_node_id)(cursor->number = STW_MIN(node, added.end));
}

bool stw_may_find_a_node(stw_course *course, const stw_class *class)
{
    if (64 * (size_t) class->reach->end > course->scene->census->node_count) /* else it has no template */
        STW_EACH_OFFERING (offering, course->scene)
            if (stw_next_node_may_take(course, offering, class))
                return true;

    stw_class bare = stw_without_constraints(class);

    return first_with_room(course, class) < course->scene->census->node_count ||
           stw_first_fit(course->sim, &bare, stw_added_nodes(course->sim)) != STW_NONE;
}

void stw_drop_hopeless(stw_course *course, stw_batches *batches)
{
    STW_EACH (batch, *batches)
        if (batch->class->is_expendable || batch->class->constraints->prefilter_refusal ||
            !stw_may_find_a_node(course, batch->class))
            batch->count = 0;
    stw_compact(batches);
}

bool stw_settle_batch(stw_course *course, stw_batch *batch, bool has_prepaid)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count;
    stw_node_id old_cursor = batch->class->constraints->waiting_pvcs.count ? 0 : first_with_room(course, batch->class),
                prepaid_cursor = existing, added_cursor = STW_NONE;
    uint32_t before = batch->count;

    while (batch->count) {
        stw_node_id node = find_next_node(course, batch->class, &old_cursor, existing);

        if (node == STW_NONE && has_prepaid)
            node = find_prepaid_node(course, batch->class, &prepaid_cursor);
        if (node == STW_NONE && added_cursor == STW_NONE)
            added_cursor = first_added_with_room(course, batch->class);
        if (node == STW_NONE)
            node = find_next_node(course, batch->class, &added_cursor, (stw_node_id)course->sim->node_count);
        if (node == STW_NONE)
            break;
        stw_place_next(course, batch, node);
    }
    return batch->count < before;
}

bool stw_has_prepaid(const stw_course *course)
{
    STW_EACH_OFFERING (offering, course->scene)
        if (course->usage.offerings[offering.index].prepaid > 0)
            return true;
    return false;
}

void stw_settle(stw_course *course, stw_batches *batches)
{
    bool has_prepaid = stw_has_prepaid(course), changed = true;

    for (bool is_first = true; changed; is_first = false) {
        size_t nodes = course->sim->node_count;

        /* A pod with claims is tried again too, since one that shares them may have bound or attached them since. */
        changed = false;
        STW_EACH (batch, *batches)
            if (is_first || stw_depends_on_order(batch->class) || batch->class->constraints->pvcs.count ||
                course->sim->node_count > nodes || has_prepaid)
                changed |= stw_settle_batch(course, batch, has_prepaid);
        stw_compact(batches);
    }
}

size_t stw_fill_nodes(stw_course *course, stw_batch *batches, size_t count, stw_node_id first)
{
    size_t before = course->placements.count;

    for (bool again = true, is_first = true; again; is_first = false) {
        size_t placed = course->placements.count;

        again = false;
        for (stw_batch *batch = batches; batch < batches + count; batch++) {
            stw_node_id cursor = first, node;

            if (!is_first && !stw_depends_on_order(batch->class))
                continue;
            while (batch->count &&
                   (node = find_node(course, batch->class, &cursor, (stw_node_id)course->sim->node_count)) != STW_NONE)
                stw_place_next(course, batch, node);
            again |= batch->count && stw_depends_on_order(batch->class);
        }
        again &= course->placements.count > placed;
    }
    return course->placements.count - before;
}
