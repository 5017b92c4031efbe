/* `drain --node` and `-l`: as many of the nodes as can go at once. */
#include "planners/answers/drain.h"
#include "planners/answers/record.h"
#include "planners/down/displaced_room.h"
#include "planners/down/evacuate.h"
#include "planners/down/scale_down.h"
#include "planners/down/shrink.h"
#include "planners/repair/shun.h"
#include "planners/scene/drain_rules.h"

typedef struct {
    stw_node_ids named;
    stw_candidates unblocked;
} together;

static stw_mover mover_for(stw_course *course, const stw_node_ids *named)
{
    stw_mover mover = stw_mover_start(course);

    STW_EACH (node, *named)
        stw_clear_bit(mover.hosts, *node);
    return mover;
}

/* Even strategies pack all the pods at once; odd ones take one node at a time. */
static void run_strategy(stw_course *course, size_t number, const void *context)
{
    const together *work = context;
    stw_candidates ranked = stw_rank_candidates(course, &work->unblocked, number / 2);
    stw_mover mover = mover_for(course, &work->named);
    stw_evacuation order = {.may_open = course->scene->policy->replace, .stays_closed = true, .seed = number / 2};

    STW_EACH (candidate, ranked.list)
        STW_PUSH(course->arena, order.nodes, candidate->node);
    if (number % 2 == 0)
        stw_evacuate(&mover, &order);
    mover.may_open = order.may_open;
    mover.choice = number / 2 % STW_FIT_COUNT;
    STW_EACH (node, order.nodes)
        if (stw_is_present(course->sim, *node))
            stw_drain_node(&mover, *node);
}

static bool drains_more(const stw_course *course, const stw_course *other)
{
    if (course->departures.count != other->departures.count)
        return course->departures.count > other->departures.count;
    return stw_net_weight(&course->usage) < stw_net_weight(&other->usage) - STW_LEAST_WEIGHT;
}

/* A member that is still starting counts as an upcoming node, which could take pods. If that member is being drained,
 * this uses that node up, so that no pod is sent to it. */
static void forgo_upcoming(stw_course *course, const stw_node_ids *named)
{
    const stw_scene *scene = course->scene;

    STW_EACH (node, *named) {
        stw_offering_id offering = scene->groups.offering_of_node[*node];

        if (stw_is_on_its_way_in(scene, *node) && stw_is_next_prepaid(&course->usage, offering))
            stw_usage_open(&course->usage, offering, 1);
    }
}

/* Returns, for each node, a displaced pod that needs it, or STW_NONE. */
static stw_pod_id *spare_the_displaced(stw_course *start, const stw_node_ids *named)
{
    stw_pod_id *stuck = stw_new_ids(start->arena, start->scene->census->node_count);
    stw_pod_id *by_position = stw_new_ids(start->arena, named->count);

    stw_hold_room_for_displaced(start, named, by_position);
    for (size_t index = 0; index < named->count; index++)
        if (stw_judge_node(start->scene, start->sim, named->items[index]).blocker == STW_NONE)
            stuck[named->items[index]] = by_position[index];
    return stuck;
}

/* `stuck` has for each node a pod that rules its drain out, or STW_NONE. */
static stw_course *drain_exactly(stw_course *start, stw_node_ids named, const stw_pod_id *stuck, stw_plan *plan)
{
    together work = {named, .unblocked.max_moves = SIZE_MAX};

    STW_EACH (node, named) {
        stw_drain_outlook outlook = stw_judge_node(start->scene, start->sim, *node);

        if (outlook.blocker == STW_NONE && outlook.waiter == STW_NONE && stuck[*node] == STW_NONE)
            stw_add_candidate(start, &work.unblocked, stw_size_up(start->arena, start, *node));
    }

    stw_course *course = stw_race(start, NULL, 0, 1, run_strategy, drains_more, &work);

    if (course->departures.count < work.unblocked.list.count || course->sim->node_count > start->sim->node_count)
        course = stw_race(start, course, 1, STW_MAX(stw_affordable_strategies(start, &work.unblocked), 2), run_strategy,
                          drains_more, &work);
    for (size_t departures = SIZE_MAX; departures != course->departures.count;) {
        stw_mover mover = mover_for(course, &named);

        mover.may_open = course->scene->policy->replace;
        departures = course->departures.count;
        plan->unremovable.count = 0;
        STW_EACH (node, named) {
            stw_unremovable verdict = {0};

            if (stuck[*node] != STW_NONE)
                verdict = stw_staying(course->scene, *node, STW_NO_PLACE_TO_MOVE_PODS, stuck[*node]);
            else if (stw_is_present(course->sim, *node))
                verdict = stw_try_drain(&mover, *node);
            if (verdict.reason)
                STW_PUSH(course->arena, plan->unremovable, verdict);
        }
    }
    return course;
}

/* All the named nodes are cordoned, so one that stays takes no pod. Nodes may have been added for one that repair then
 * keeps, and so the drain is planned again without it. */
static void drain_under_the_scheduler(stw_course *start, stw_node_ids named, const stw_pod_id *needed, stw_plan *plan)
{
    const stw_scene *scene = start->scene;
    uint64_t *cordoned = STW_NEW(start->arena, uint64_t, stw_words_for(scene->census->node_count));
    stw_pod_ids moving = stw_moving_pods(start, &named);
    stw_repair_order order = {start,
                              .is_drain = true,
                              .adds_for_moves = plan->replace,
                              .cordoned = cordoned,
                              .shunned = plan->replace ? stw_find_shunned(start->arena, scene, &moving) : NULL,
                              .stuck = STW_COPY(start->arena, needed, scene->census->node_count)};
    const stw_course *exact;
    stw_repaired repaired;

    STW_EACH (node, named)
        stw_set_bit(cordoned, *node);
    do {
        exact = drain_exactly(start, named, order.stuck, plan);
        repaired = stw_repair_course(&order, exact);
    } while (repaired.course->added.count && repaired.course->departures.count < exact->departures.count);

    STW_COPY_LIST(start->arena, plan->unremovable);
    STW_EACH (departure, exact->departures)
        if (stw_is_present(repaired.course->sim, departure->node))
            STW_PUSH(start->arena, plan->unremovable,
                     stw_staying(scene, departure->node, STW_NO_PLACE_TO_MOVE_PODS, order.stuck[departure->node]));
    STW_SORT(plan->unremovable, stw_by_name);
    stw_record_repaired(&repaired, plan);
}

void stw_drain_together(stw_course *start, stw_node_ids named, stw_plan *plan)
{
    stw_pod_id *stuck = spare_the_displaced(start, &named);

    forgo_upcoming(start, &named);
    if (plan->by_scheduler)
        drain_under_the_scheduler(start, named, stuck, plan);
    else
        stw_record(drain_exactly(start, named, stuck, plan), plan);
}
