#include "planners/up/settle.h"

#include "kernel/search/room_index.h"
#include "kernel/search/search.h"
#include "kernel/search/tightest_fit.h"

/* A group is judged by what its node would take of so many batches. */
#define LOOKAHEAD 96

/* `cursor` moves past the nodes that have refused the class for good. */
static stw_node_id find_node(stw_course *course, const stw_class *class, stw_node_id *cursor, stw_node_id end)
{
    if (class->constraints->waiting_pvcs.count)
        return stw_tightest_fit(course->sim, class, *cursor, end, &course->choices);

    stw_node_id node = stw_first_fit(course->sim, class, (stw_area){.first = *cursor, .end = end});

    if (!stw_depends_on_order(class))
        *cursor = node == STW_NONE ? end : node;
    return node;
}

static stw_node_id find_prepaid_node(stw_course *course, const stw_class *class, stw_node_id *cursor)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count, node;
    stw_search search;

    stw_search_start(&search, course->sim, class,
                     (stw_area){.first = *cursor, .end = (stw_node_id)course->sim->node_count});
    while ((node = stw_search_next(&search)) != STW_NONE && !course->is_prepaid.items[node - existing])
        continue;
    if (!stw_depends_on_order(class))
        *cursor = node == STW_NONE ? (stw_node_id)course->sim->node_count : node;
    for (stw_group_id group = 0; node == STW_NONE && group < course->scene->groups.list.count; group++)
        if (stw_is_next_prepaid(&course->usage, group))
            node = stw_open_for(course, group, class);
    return node;
}

/* The first node of the census that may have room for the class. That room only shrinks while pods are being placed, so
 * classes of one size and reach share a cursor, and a stale index still rules nodes out. */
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

static bool has_hope(stw_course *course, const stw_class *class)
{
    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++)
        if (stw_next_node_may_take(course, group, class))
            return true;
    return first_with_room(course, class) < course->scene->census->node_count;
}

void stw_drop_hopeless(stw_course *course, stw_batches *batches)
{
    STW_EACH (batch, *batches)
        if (batch->class->is_expendable || batch->class->constraints->prefilter_refusal ||
            !has_hope(course, batch->class))
            batch->count = 0;
    stw_compact(batches);
}

static bool settle_batch(stw_course *course, stw_batch *batch, bool has_prepaid)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count;
    stw_node_id old_cursor = batch->class->constraints->waiting_pvcs.count ? 0 : first_with_room(course, batch->class),
                prepaid_cursor = existing, added_cursor = existing;
    uint32_t before = batch->count;

    while (batch->count) {
        stw_node_id node = find_node(course, batch->class, &old_cursor, existing);

        if (node == STW_NONE && has_prepaid)
            node = find_prepaid_node(course, batch->class, &prepaid_cursor);
        if (node == STW_NONE)
            node = find_node(course, batch->class, &added_cursor, (stw_node_id)course->sim->node_count);
        if (node == STW_NONE)
            break;
        stw_place(course, stw_take(batch), node);
    }
    return batch->count < before;
}

void stw_settle(stw_course *course, stw_batches *batches)
{
    bool has_prepaid = false, changed = true;

    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++)
        has_prepaid |= course->usage.prepaid[group] > 0;
    for (bool is_first = true; changed; is_first = false) {
        size_t nodes = course->sim->node_count;

        changed = false;
        STW_EACH (batch, *batches)
            if (is_first || stw_depends_on_order(batch->class) || batch->class->constraints->pvcs.count ||
                course->sim->node_count > nodes || has_prepaid)
                changed |= settle_batch(course, batch, has_prepaid);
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
                stw_place(course, stw_take(batch), node);
            again |= batch->count && stw_depends_on_order(batch->class);
        }
        again &= course->placements.count > placed;
    }
    return course->placements.count - before;
}

/* Adds a node for the first batch's next pod, and fills it. */
static bool open_and_fill(stw_course *course, stw_batch *batches, size_t count, stw_group_id group)
{
    stw_node_id node = stw_open_for(course, group, batches->class);

    if (node == STW_NONE)
        return false;
    stw_place(course, stw_take(batches), node);
    stw_fill_nodes(course, batches, count, node);
    return true;
}

/* How well a node of the group would serve the aim; negative if it would not take the first batch's pod. */
static double merit_of(stw_course *course, const stw_batch *batches, size_t count, stw_group_id group, stw_aim aim)
{
    if (!stw_may_open_for(course, group, batches->class))
        return -1;

    const stw_scene *scene = course->scene;
    stw_checkpoint start = stw_course_mark(course);
    stw_batch trial[LOOKAHEAD];
    double bulk = 0, price = scene->groups.list.items[group].weight + STW_LEAST_WEIGHT;

    count = STW_MIN(count, LOOKAHEAD);
    memcpy(trial, batches, count * sizeof *trial);
    if (!open_and_fill(course, trial, count, group))
        return -1;

    double pods = (double)(course->placements.count - start.placements);

    for (size_t index = 0; index < count; index++)
        bulk += (batches[index].count - trial[index].count) * stw_bulk_of(batches[index].class->asks);
    stw_course_undo(course, start);
    if (aim == STW_FOR_LEAST_COST)
        return bulk / price;
    return aim == STW_FOR_MOST_PODS
               ? pods + 1 / (1 + price)
               : pods / (stw_worth_of(&scene->snapshot->templates.items[group].node) + STW_LEAST_WEIGHT);
}

static stw_group_id best_group(stw_course *course, const stw_batch *batches, size_t count, stw_aim aim)
{
    stw_group_id best = STW_NONE;
    double best_merit = -1;

    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++) {
        double merit = merit_of(course, batches, count, group, aim);

        if (merit > best_merit) {
            best_merit = merit;
            best = group;
        }
    }
    return best;
}

void stw_grow(stw_course *course, stw_batches *batches, stw_aim aim)
{
    for (size_t nodes = 0; batches->count && nodes != course->sim->node_count + 1;) {
        stw_node_id first_new = (stw_node_id)course->sim->node_count;

        nodes = course->sim->node_count + 1;
        for (size_t index = 0; index < batches->count; index++) {
            stw_batch *batch = &batches->items[index];
            size_t ahead = STW_MIN(batches->count - index, LOOKAHEAD);
            stw_group_id group;

            stw_fill_nodes(course, batch, 1, first_new);
            while (batch->count && (group = best_group(course, batch, ahead, aim)) != STW_NONE) {
                open_and_fill(course, batch, ahead, group);
                if (stw_depends_on_order(batch->class))
                    settle_batch(course, batch, false);
            }
        }
        if (course->sim->node_count > first_new)
            stw_settle(course, batches);
    }
}
