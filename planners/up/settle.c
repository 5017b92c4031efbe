#include "planners/up/settle.h"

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

static bool has_hope(stw_course *course, const stw_class *class)
{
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
            !has_hope(course, batch->class))
            batch->count = 0;
    stw_compact(batches);
}

static bool settle_batch(stw_course *course, stw_batch *batch, bool has_prepaid)
{
    stw_node_id existing = (stw_node_id)course->scene->census->node_count;
    stw_node_id old_cursor = batch->class->constraints->waiting_pvcs.count ? 0 : first_with_room(course, batch->class),
                prepaid_cursor = existing, added_cursor = STW_NONE;
    uint32_t before = batch->count;

    while (batch->count) {
        stw_node_id node = find_node(course, batch->class, &old_cursor, existing);

        if (node == STW_NONE && has_prepaid)
            node = find_prepaid_node(course, batch->class, &prepaid_cursor);
        if (node == STW_NONE && added_cursor == STW_NONE)
            added_cursor = first_added_with_room(course, batch->class);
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

    STW_EACH_OFFERING (offering, course->scene)
        has_prepaid |= course->usage.offerings[offering.index].prepaid > 0;
    for (bool is_first = true; changed; is_first = false) {
        size_t nodes = course->sim->node_count;

        /* A pod with claims is tried again too, since one that shares them may have bound or attached them since. */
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
static bool open_and_fill(stw_course *course, stw_batch *batches, size_t count, stw_offering_id offering)
{
    stw_node_id node = stw_open_for(course, offering, batches->class);

    if (node == STW_NONE)
        return false;
    stw_place(course, stw_take(batches), node);
    stw_fill_nodes(course, batches, count, node);
    return true;
}

/* How well a node of the offering would serve the aim; negative if it would not take the first batch's pod. */
static double merit_of(stw_course *course, const stw_batch *batches, size_t count, stw_offering_id offering,
                       stw_aim aim)
{
    if (!stw_may_open_for(course, offering, batches->class))
        return -1;

    const stw_scene *scene = course->scene;
    stw_checkpoint start = stw_course_mark(course);
    stw_batch trial[STW_LOOKAHEAD_BATCHES];
    double bulk = 0, price = stw_offering_at(scene, offering)->weight + STW_LEAST_WEIGHT;

    count = STW_MIN(count, STW_LOOKAHEAD_BATCHES);
    memcpy(trial, batches, count * sizeof *trial);
    if (!open_and_fill(course, trial, count, offering))
        return -1;

    double pods = (double)(course->placements.count - start.placements);

    for (size_t index = 0; index < count; index++)
        bulk += (batches[index].count - trial[index].count) * stw_bulk_of(batches[index].class->asks);
    stw_course_undo(course, start);
    if (aim == STW_FOR_LEAST_COST)
        return bulk / price;
    return aim == STW_FOR_MOST_PODS
               ? pods + 1 / (1 + price)
               : pods / (stw_worth_of(&stw_template_of_offering(scene, offering)->node) + STW_LEAST_WEIGHT);
}

static stw_offering_id best_offering(stw_course *course, const stw_batch *batches, size_t count, stw_aim aim)
{
    stw_offering_id best = STW_NO_OFFERING;
    double best_merit = -1;

    STW_EACH_OFFERING (offering, course->scene) {
        double merit = merit_of(course, batches, count, offering, aim);

        if (merit > best_merit) {
            best_merit = merit;
            best = offering;
        }
    }
    return best;
}

bool stw_grow_once(stw_course *course, stw_batch *batches, size_t count, stw_aim aim)
{
    size_t ahead = STW_MIN(count, STW_LOOKAHEAD_BATCHES);
    stw_offering_id offering = best_offering(course, batches, ahead, aim);

    return stw_is_offering(offering) && open_and_fill(course, batches, ahead, offering);
}

void stw_grow(stw_course *course, stw_batches *batches, stw_aim aim)
{
    for (size_t nodes = 0; batches->count && nodes != course->sim->node_count + 1;) {
        stw_node_id first_new = (stw_node_id)course->sim->node_count;

        nodes = course->sim->node_count + 1;
        for (size_t index = 0; index < batches->count; index++) {
            stw_batch *batch = &batches->items[index];

            stw_fill_nodes(course, batch, 1, first_new);
            while (batch->count && stw_grow_once(course, batch, batches->count - index, aim))
                if (stw_depends_on_order(batch->class))
                    settle_batch(course, batch, false);
        }
        if (course->sim->node_count > first_new)
            stw_settle(course, batches);
    }
}
