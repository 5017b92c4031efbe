#include "planners/down/mover.h"

#include <math.h>

#include "planners/course/batches.h"
#include "planners/down/precheck.h"
#include "planners/scene/drain_rules.h"
#include "planners/tuning.h"

stw_mover stw_mover_start(stw_course *course)
{
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_mover mover = {course,
                       course->arena,
                       STW_NEW(course->arena, uint64_t, stw_words_for(snapshot->node_count + 1)),
                       .stuck = STW_NONE,
                       .convoys = {course->arena, .classes.course = course},
                       .vacancies.arena = course->arena};

    for (stw_node_id node = 0; node < snapshot->node_count; node++)
        if (!stw_is_cordoned(snapshot, node))
            stw_set_bit(mover.hosts, node);
    return mover;
}

static const stw_class *class_of(const stw_mover *mover, stw_pod_id pod)
{
    return stw_class_of(mover->course->scene->snapshot, pod);
}

static stw_node_id existing_nodes(const stw_mover *mover)
{
    return (stw_node_id)mover->course->scene->census->node_count;
}

void stw_list_largest_first(stw_mover *mover, stw_node_id node)
{
    const stw_course *course = mover->course;

    mover->pods.count = 0;
    STW_EACH_POD_ON (pod, course->sim, node)
        if (stw_drainability_on(course->scene, pod, node) == STW_MOVES)
            STW_PUSH(mover->arena, mover->pods,
                     (stw_ranked){stw_falling(stw_bulk_of(class_of(mover, pod)->asks)), pod});
    stw_rank(mover->arena, &mover->pods);
    stw_form_convoys(&mover->convoys, &mover->pods);
}

/* How well the node suits the pod under this way of choosing. Higher is better. */
static double appeal_of(const stw_simulation *sim, const stw_demand *asks, stw_node_id node, stw_fit_choice choice)
{
    double cpu = stw_worth(sim->free[STW_CPU][node], 0, 0), memory = stw_worth(0, sim->free[STW_MEMORY][node], 0);

    if (choice == STW_BEST_ALIGNED)
        return (cpu * stw_worth(asks->cpu, 0, 0) + memory * stw_worth(0, asks->memory, 0)) /
               sqrt(cpu * cpu + memory * memory + 1e-30);
    return choice == STW_TIGHTEST_FIT ? -(cpu + memory) : cpu + memory;
}

static stw_node_id choose(const stw_mover *mover, const stw_class *class, stw_area area, stw_fit_choice choice)
{
    const stw_simulation *sim = mover->course->sim;
    stw_node_id best = STW_NONE, node;
    double best_appeal = -INFINITY;
    stw_search search;

    stw_search_start(&search, sim, class, area);
    for (int seen = 0; seen < STW_HOSTS_COMPARED && (node = stw_next_to_join(mover->course, &search)) != STW_NONE;
         seen++) {
        if (!area.among && stw_takes_no_moves(mover->course->scene, sim->models[node]))
            continue;
        if (choice == STW_FIRST_FIT)
            return node;
        search.left.end = STW_MIN(area.end, node + STW_HOSTS_IN_SIGHT);

        double appeal = appeal_of(sim, class->asks, node, choice);

        if (appeal > best_appeal) {
            best_appeal = appeal;
            best = node;
        }
    }
    return best;
}

/* What new nodes of the offering would cost for all the pods that are still to land. */
static double cost_in(const stw_mover *mover, stw_offering_id offering)
{
    const stw_course *course = mover->course;
    double cpu = 0, memory = 0;

    STW_EACH (each, mover->pods) {
        if (course->sim->nodes[each->id] == STW_NONE) {
            cpu += (double)class_of(mover, each->id)->holds->cpu /
                   (double)STW_MAX(stw_fresh_room(course->scene, offering, STW_CPU), 1);
            memory += (double)class_of(mover, each->id)->holds->memory /
                      (double)STW_MAX(stw_fresh_room(course->scene, offering, STW_MEMORY), 1);
        }
    }
    return stw_is_next_prepaid(&course->usage, offering)
               ? 0
               : ceil(STW_MAX(STW_MAX(cpu, memory), 1)) * stw_offering_at(course->scene, offering)->weight;
}

static stw_node_id open_cheapest(stw_mover *mover, const stw_class *class)
{
    stw_course *course = mover->course;
    stw_offering_id best = STW_NO_OFFERING;
    double least = INFINITY;

    STW_EACH_OFFERING (offering, course->scene) {
        if (!stw_may_open_for(course, offering, class) ||
            stw_takes_no_moves(course->scene, stw_model_of_offering(course->scene, offering)))
            continue;

        stw_checkpoint before = stw_course_mark(course);
        double cost = cost_in(mover, offering);

        if (cost < least && stw_open_for(course, offering, class) != STW_NONE) {
            least = cost;
            best = offering;
            stw_course_undo(course, before);
        }
    }
    return stw_is_offering(best) ? stw_open_for(course, best, class) : STW_NONE;
}

/* Finds a host during an evacuation. Room that was held for other pods is given back all the time, so a node that was
 * full may no longer be. The search therefore starts at the host that it last found, and wraps round. */
static stw_node_id next_host(stw_mover *mover, const stw_class *class, const stw_search_style *style)
{
    stw_map_value *last = STW_MAP_AT(mover->arena, &mover->cursors, class->reach, 0);
    stw_node_id start = (stw_node_id)last->number;
    stw_area onward = {start, existing_nodes(mover), mover->hosts, .ceilings = style->ceilings};
    stw_area before = {0, start, mover->hosts, .ceilings = style->ceilings};
    stw_node_id node = choose(mover, class, onward, style->choice);

    if (node == STW_NONE)
        node = choose(mover, class, before, style->choice);
    last->number = node == STW_NONE ? start : node;
    return node;
}

static stw_node_id find_host(stw_mover *mover, const stw_class *class, const uint64_t *among,
                             const stw_search_style *style)
{
    if (style->ceilings)
        return next_host(mover, class, style);
    return choose(mover, class,
                  mover->may_open ? (stw_area){.end = existing_nodes(mover), among}
                                  : stw_likely_hosts(mover, class, among),
                  style->choice);
}

static stw_node_id find_place(stw_mover *mover, const stw_class *class, const stw_search_style *style)
{
    stw_node_id node = find_host(mover, class, mover->anchors ? mover->anchors : mover->hosts, style);
    stw_area added = stw_added_nodes(mover->course->sim);

    added.end = STW_MIN(added.end, style->end);
    if (node == STW_NONE)
        node = choose(mover, class, added, style->choice);
    if (node == STW_NONE && mover->anchors)
        node = find_host(mover, class, mover->hosts, style);
    if (node == STW_NONE && mover->reserves)
        node = choose(mover, class, (stw_area){.end = existing_nodes(mover), mover->reserves}, style->choice);
    return node == STW_NONE && mover->may_open ? open_cheapest(mover, class) : node;
}

/* A convoy lands together if some node takes it whole. Else each of its pods is left to find its own place. */
static void land(stw_mover *mover, stw_pod_id pod, const stw_search_style *style)
{
    stw_course *course = mover->course;
    bool is_listed = course->scene->census->homes[pod] == course->departures.items[course->departures.count - 1].node;
    const stw_class *convoy = is_listed ? stw_convoy_led_by(&mover->convoys, pod) : NULL; /* and no victim */
    stw_node_id node = convoy ? find_place(mover, convoy, style) : STW_NONE;

    for (stw_pod_id each = pod; node != STW_NONE && each != STW_NONE; each = stw_next_in_convoy(&mover->convoys, each))
        if (course->sim->nodes[each] == STW_NONE && stw_fits(course->sim, class_of(mover, each), node) &&
            stw_may_join(course, node, class_of(mover, each)))
            stw_move_pod(course, each, node);
    if (course->sim->nodes[pod] == STW_NONE && (node = find_place(mover, class_of(mover, pod), style)) != STW_NONE)
        stw_move_pod(course, pod, node);
}

bool stw_land_the_rest(stw_mover *mover, const stw_search_style *style)
{
    stw_course *course = mover->course;

    for (size_t moves = SIZE_MAX; moves != course->moves.count;) {
        moves = course->moves.count;
        mover->stuck = STW_NONE;
        STW_EACH (each, mover->pods) {
            if (course->sim->nodes[each->id] == STW_NONE)
                land(mover, each->id, style);
            if (course->sim->nodes[each->id] != STW_NONE)
                continue;
            mover->stuck = each->id;
            if (!stw_depends_on_order(class_of(mover, each->id)))
                return false;
        }
        if (mover->stuck == STW_NONE)
            return stw_still_obeys_weights(course);
    }
    return false;
}

/* Puts the pod that found no place first, for the next attempt. Returns false if that attempt would be no different: it
 * was first already, and no other pod's landing could help it. */
static bool promote_stuck(stw_mover *mover)
{
    stw_ranked *pods = mover->pods.items;
    size_t position = 0;

    while (pods[position].id != mover->stuck)
        position++;
    memmove(&pods[1], &pods[0], position * sizeof *pods);
    pods[0].id = mover->stuck;
    return position > 0 || (mover->pods.count > 1 && stw_depends_on_order(class_of(mover, mover->stuck)));
}

bool stw_drain_node(stw_mover *mover, stw_node_id node)
{
    stw_course *course = mover->course;
    stw_checkpoint before = stw_course_mark(course);

    if (!mover->may_open && !stw_passes_precheck(mover, node))
        return false;
    stw_list_largest_first(mover, node);
    if (!mover->may_open)
        stw_note_room_for_convoys(mover);
    for (size_t attempt = 0; attempt < STW_LEAST_DRAIN_ATTEMPTS ||
                             (attempt < STW_MOST_DRAIN_ATTEMPTS && attempt * mover->pods.count < STW_DRAIN_EFFORT);
         attempt++) {
        stw_depart(course, node);
        if (stw_land_the_rest(mover, &(stw_search_style){(mover->choice + attempt) % STW_FIT_COUNT, NULL, STW_NONE}))
            return true;
        stw_course_undo(course, before);
        if (mover->stuck == STW_NONE || !promote_stuck(mover))
            break;
    }
    return false;
}
