#include "planners/repair/draft.h"

#include "planners/down/waves.h"
#include "planners/tuning.h"
#include "planners/up/scale_up.h"

static void arrive(stw_draft *draft, stw_offering_id offering, int stage)
{
    stw_arrivals *arrivals = &draft->itinerary.arrivals;
    size_t position = arrivals->count;

    stage = stw_is_next_prepaid(&draft->usage, offering) ? 1 : stage;
    STW_PUSH(draft->arena, *arrivals, (stw_arrival){0});
    for (; position && arrivals->items[position - 1].stage > stage; position--)
        arrivals->items[position] = arrivals->items[position - 1];
    arrivals->items[position] = (stw_arrival){stw_offering_at(draft->scene, offering)->template, stage};
    stw_usage_open(&draft->usage, offering, 1);
}

/* A plan that grows a group has the nodes that come in any case too. A drain waits only for those that it needs. */
static void add_prepaid(stw_draft *draft)
{
    if (draft->order->is_drain)
        return;
    STW_EACH_OFFERING (offering, draft->scene)
        while (stw_is_next_prepaid(&draft->usage, offering) && !stw_why_not_open(&draft->usage, offering))
            arrive(draft, offering, 1);
}

bool stw_add_arrival(stw_draft *draft, stw_offering_id offering, int stage)
{
    bool is_first = !draft->itinerary.arrivals.count;

    if (stw_why_not_open(&draft->usage, offering))
        return false;
    arrive(draft, offering, stage);
    if (is_first)
        add_prepaid(draft);
    return true;
}

void stw_drop_arrivals(stw_draft *draft, size_t *counts)
{
    stw_arrivals *arrivals = &draft->itinerary.arrivals;
    size_t kept = 0;

    STW_EACH (arrival, *arrivals) {
        if (arrival->stage < STW_MOST_STAGES || !counts[arrival->template]) {
            arrivals->items[kept++] = *arrival;
            continue;
        }
        counts[arrival->template]--;
        stw_usage_open(&draft->usage, draft->scene->offering_of_template[arrival->template], -1);
    }
    arrivals->count = kept;
}

static bool grows(const stw_course *course)
{
    STW_EACH_OFFERING (offering, course->scene)
        if (course->usage.offerings[offering.index].added)
            return true;
    return course->added.count > 0;
}

static void excuse_unplaced(stw_draft *draft, const stw_course *exact)
{
    stw_itinerary *itinerary = &draft->itinerary;

    STW_EACH (pod, itinerary->homeless)
        itinerary->excused[draft->scene->snapshot->class_ids[*pod]] += !exact->landings[*pod];
}

static int64_t most_copies(const stw_scene *scene, const stw_class *class)
{
    int64_t most = 0;

    STW_EACH_OFFERING (id, scene) {
        int64_t copies = stw_set_has(class->reach, stw_model_of_offering(scene, id)) ? STW_COPIES_OF_A_SMALL_POD : 0;

        STW_EACH (need, class->asks->needs)
            copies = STW_MIN(copies, stw_fresh_room(scene, id, need->resource) / need->amount);
        if (copies == STW_COPIES_OF_A_SMALL_POD)
            return copies;
        most = STW_MAX(most, copies);
    }
    return most;
}

static const uint8_t *count_copies(stw_arena *arena, const stw_scene *scene)
{
    const stw_snapshot *snapshot = scene->snapshot;
    uint8_t *copies = STW_NEW(arena, uint8_t, snapshot->classes.count);
    stw_map by_kind = {0}; /* plus one */

    STW_EACH (class, snapshot->classes) {
        if (!class->is_placeable)
            continue;

        stw_map_value *known = STW_MAP_AT(arena, &by_kind, class->reach, class->asks);

        if (!known->number)
            known->number = (size_t)most_copies(scene, class) + 1;
        copies[class - snapshot->classes.items] = (uint8_t)(known->number - 1);
    }
    return copies;
}

stw_draft stw_draft_of(stw_arena *arena, const stw_repair_order *order, const stw_course *exact)
{
    const stw_scene *scene = exact->scene;
    stw_draft draft = {order,
                       scene,
                       arena,
                       stw_arena_child(arena),
                       stw_itinerary_start(arena, scene, !order->is_drain),
                       stw_usage_copy(arena, &order->start->usage),
                       .mending_stage = 1,
                       .stride = 1,
                       .is_doubtful = true};
    stw_node_ids leaving = {0};

    for (uint64_t sort = 0; sort < STW_ORDER_SORTS; sort++)
        draft.seeds[sort] = sort;
    for (size_t node = scene->census->node_count; node < exact->sim->node_count; node++)
        arrive(&draft, stw_offering_in(exact, (stw_node_id)node), 1);
    if (grows(exact))
        add_prepaid(&draft);
    if (order->cordoned)
        draft.itinerary.closed = STW_COPY(arena, order->cordoned, stw_words_for(scene->census->node_count));
    STW_EACH (departure, exact->departures)
        STW_PUSH(arena, leaving, departure->node);
    stw_add_waves(&draft, leaving.items, leaving.count);
    excuse_unplaced(&draft, exact);
    draft.copies = draft.itinerary.homeless.count ? count_copies(arena, scene) : NULL;
    return draft;
}

void stw_add_waves(stw_draft *draft, const stw_node_id *nodes, size_t count)
{
    stw_itinerary *itinerary = &draft->itinerary;
    stw_wave wave = stw_wave_start(draft->arena, draft->scene);

    STW_EACH (leaver, itinerary->leavers) {
        wave.number = leaver->wave;
        stw_wave_spend_node(&wave, leaver->node);
    }
    wave.number += itinerary->leavers.count > 0;
    for (size_t index = 0; index < count; index++)
        stw_add_leaver(draft->arena, itinerary, nodes[index],
                       stw_join_wave(&wave, draft->order->start->sim, nodes[index]));
}

stw_draft stw_draft_copy(const stw_draft *draft)
{
    stw_draft copy = *draft;

    copy.itinerary = stw_itinerary_copy(draft->arena, &draft->itinerary);
    copy.usage = stw_usage_copy(draft->arena, &draft->usage);
    return copy;
}

stw_draft stw_draft_without_arrivals(const stw_draft *draft)
{
    stw_draft copy = stw_draft_copy(draft);

    copy.itinerary.arrivals.count = copy.spares = 0;
    copy.usage = stw_usage_copy(draft->arena, &draft->order->start->usage);
    copy.rehearsal = (stw_rehearsal){0};
    add_prepaid(&copy);
    return copy;
}

bool stw_keep_node(stw_draft *draft, stw_node_id node, stw_pod_id pod)
{
    stw_leavers *leavers = &draft->itinerary.leavers;
    size_t kept = 0;

    STW_EACH (leaver, *leavers)
        if (leaver->node != node)
            leavers->items[kept++] = *leaver;
    if (kept == leavers->count)
        return false;
    leavers->count = kept;
    if (!draft->order->cordoned)
        stw_clear_bit(draft->itinerary.closed, node);
    draft->order->stuck[node] = pod;
    return true;
}

double stw_weight_of_draft(const stw_draft *draft)
{
    double weight = stw_net_weight(&draft->usage);

    STW_EACH (leaver, draft->itinerary.leavers)
        weight -= stw_offering_of(draft->scene, leaver->node) ? stw_offering_of(draft->scene, leaver->node)->weight : 0;
    return weight;
}

bool stw_is_bulky(const stw_draft *draft, stw_pod_id pod)
{
    const stw_gang *gang = stw_gang_of(&draft->scene->gangs, pod);
    int copies = draft->copies[draft->scene->snapshot->class_ids[pod]];

    if (!gang)
        return copies < STW_COPIES_OF_A_SMALL_POD;
    return copies < STW_COPIES_OF_A_SMALL_MEMBER || gang->name->source == STW_PROVISIONING_GANG;
}

stw_course *stw_pack_after(stw_arena *scratch, const stw_draft *draft, const stw_run *run, const stw_pod_ids *pods)
{
    stw_arena_rewind(scratch);

    size_t added = run->sim->node_count - draft->scene->census->node_count;
    stw_course *course = STW_NEW(scratch, stw_course, 1);
    stw_pod_ids left = {0};

    *course = (stw_course){draft->scene,
                           scratch,
                           stw_simulation_copy(scratch, run->sim),
                           stw_usage_copy(scratch, &draft->usage),
                           .added = {STW_NEW(scratch, stw_added_node, added), added, added},
                           .landings = STW_NEW(scratch, uint8_t, draft->scene->census->pod_count),
                           .room_indexes.arena = scratch};
    /* A node that is cordoned for the drain is no place for a pod, though it may still be there. */
    for (stw_node_id node = 0; draft->order->is_drain && node < draft->scene->census->node_count; node++)
        if (stw_has_bit(draft->itinerary.closed, node) && stw_is_present(course->sim, node))
            stw_remove_node(course->sim, node);
    course->usage.shunned = draft->order->shunned;
    course = stw_scale_up_quickly(course, pods);
    course->usage.shunned = NULL;
    STW_EACH (pod, *pods)
        if (course->sim->nodes[*pod] == STW_NONE)
            STW_PUSH(scratch, left, *pod);
    return left.count ? stw_scale_up_quickly(course, &left) : course;
}
