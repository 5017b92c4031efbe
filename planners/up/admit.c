#include "planners/up/admit.h"

#include "kernel/base/rank.h"
#include "planners/course/batches.h"
#include "planners/tuning.h"
#include "planners/up/squad.h"

typedef struct {
    stw_course *start;
    const stw_placers *placers;
    stw_squads squads; /* of the gangs that are short, and have the pods to be whole */
    stw_ranking queue; /* the single pods and the squads', by priority */
} admission;

static bool is_whole(const stw_course *course, const stw_gang *gang)
{
    return !stw_shortfall(course->sim, gang, NULL);
}

static int32_t priority_of(const stw_course *course, stw_pod_id pod)
{
    return stw_class_of(course->scene->snapshot, pod)->shape->priority;
}

/* By gang: whether its members may land one by one. */
static bool *find_open_gangs(const stw_course *course)
{
    const stw_gangs *gangs = &course->scene->gangs;
    bool *is_open = STW_NEW(course->arena, bool, gangs->list.count);

    STW_EACH (gang, gangs->list)
        is_open[gang - gangs->list.items] = stw_takes_single_pods(course->sim, gang, NULL);
    return is_open;
}

/* Gives the pods and the gangs that have no node a turn each. A gang's pods beyond its minimum count as single ones. */
static stw_course *take_turns(const admission *all, stw_finder *finder)
{
    const stw_gangs *gangs = &all->start->scene->gangs;
    stw_course *course = finder->course;
    bool *is_open = find_open_gangs(course);
    const stw_squad *squad = all->squads.items, *last = squad + all->squads.count;

    for (const stw_ranked *next = all->queue.items, *end = next + all->queue.count; next < end;) {
        stw_pod_ids singles = {0};

        for (; squad < last && squad->gang->priority >= priority_of(course, next->id); squad++)
            if (!is_open[squad->gang - gangs->list.items])
                is_open[squad->gang - gangs->list.items] = stw_place_squad(finder, squad);
        for (uint64_t tier = next->key; next < end && next->key == tier; next++)
            if (course->sim->nodes[next->id] == STW_NONE &&
                (gangs->of_pod[next->id] == STW_NONE || is_open[gangs->of_pod[next->id]]))
                STW_PUSH(course->arena, singles, next->id);
        if (singles.count)
            course = all->placers->place_quickly(course, &singles);
        if (course != finder->course) /* balancing gives the added nodes other sizes */
            *finder = (stw_finder){.course = course};
        stw_trail_commit(course->sim);
    }
    return course;
}

/* Whether what has landed or been bought since a pod was refused could have opened the way for it. */
static bool may_gain_later(const admission *all, const stw_course *course)
{
    STW_EACH (each, all->queue) {
        const stw_class *class = stw_class_of(course->scene->snapshot, each->id);

        if (course->sim->nodes[each->id] == STW_NONE &&
            (stw_depends_on_order(class) || class->constraints->pvcs.count || course->scene->pools.count ||
             stw_why_no_node_for(course->scene, class, false) || course->scene->policy->balance_similar_node_groups))
            return true;
    }
    return false;
}

static stw_course *fill_up(const admission *all, stw_course *course)
{
    stw_finder finder = {.course = course};
    size_t placed;

    do {
        placed = course->placements.count;
        course = take_turns(all, &finder);
    } while (course->placements.count > placed && may_gain_later(all, course));
    return course;
}

/* The strategies' course for these pods. Null if it leaves short a gang that has any of them. */
static stw_course *plan_for(const admission *all, const stw_pod_ids *pods)
{
    stw_course *course = all->placers->place(stw_course_copy(all->start->arena, all->start), pods);
    stw_squads squads = stw_form_squads(course->arena, &course->scene->gangs, pods);

    STW_EACH (squad, squads)
        if (!is_whole(course, squad->gang))
            return NULL;
    return course;
}

/* The pods that the course has placed, and that go before this gang. All of them for a null one. */
static stw_pod_ids placed_ahead_of(const admission *all, const stw_course *course, const stw_gang *gang)
{
    stw_pod_ids pods = {0};

    STW_EACH (each, all->queue) {
        const stw_gang *own = stw_gang_of(&course->scene->gangs, each->id);

        if (course->sim->nodes[each->id] != STW_NONE &&
            (!gang || (own ? own < gang : priority_of(course, each->id) > gang->priority)))
            STW_PUSH(course->arena, pods, each->id);
    }
    return pods;
}

static size_t affordable_chances(const admission *all)
{
    return STW_MIN(STW_GANG_EFFORT / (all->queue.count + all->start->sim->node_count), STW_MOST_GANG_CHANCES);
}

/* Whether it is worth asking the strategies to place every pod. */
static bool may_all_fit(const admission *all, const stw_course *course)
{
    double whole = 0, left = 0;

    STW_EACH (each, all->queue) {
        double bulk = stw_bulk_of(stw_class_of(course->scene->snapshot, each->id)->asks);

        whole += bulk;
        left += course->sim->nodes[each->id] == STW_NONE ? bulk : 0;
    }
    return affordable_chances(all) || left <= STW_GANG_LEFT_OUT_SHARE * whole;
}

/* Those before a gang may have been placed so badly that it has found no room. */
static stw_course *give_second_chances(const admission *all, stw_course *best)
{
    size_t chances = affordable_chances(all);

    STW_EACH (squad, all->squads) {
        if (!chances || is_whole(best, squad->gang))
            continue;

        stw_pod_ids pods = placed_ahead_of(all, best, squad->gang);

        STW_EACH (pod, squad->pods)
            STW_PUSH(best->arena, pods, *pod);

        stw_course *other = plan_for(all, &pods);

        best = other ? fill_up(all, other) : best;
        chances--;
    }
    return best;
}

/* The strategies find cheaper nodes for the same pods, and may so leave room for more. */
static stw_course *repack(const admission *all, stw_course *best)
{
    stw_pod_ids pods = placed_ahead_of(all, best, NULL);
    stw_course *other = plan_for(all, &pods);

    other = other ? fill_up(all, other) : NULL;
    return other && !all->placers->is_better(best, other) ? other : best;
}

/* Returns the pods that have a chance, in their order. */
static stw_pod_ids line_up(admission *all, const stw_pod_ids *homeless)
{
    const stw_course *start = all->start;
    const stw_gangs *gangs = &start->scene->gangs;
    stw_squads squads = stw_form_squads(start->arena, gangs, homeless);
    bool *is_hopeless = STW_NEW(start->arena, bool, gangs->list.count);
    stw_pod_ids pods = {0};

    STW_EACH (squad, squads) {
        if (squad->gang->is_barred || stw_count_missing(start->sim, squad, NULL))
            is_hopeless[squad->gang - gangs->list.items] = true;
        else if (!is_whole(start, squad->gang))
            STW_PUSH(start->arena, all->squads, *squad);
    }
    STW_EACH (pod, *homeless)
        if (gangs->of_pod[*pod] == STW_NONE || !is_hopeless[gangs->of_pod[*pod]])
            STW_PUSH(start->arena, pods, *pod);
    STW_EACH (pod, pods)
        STW_PUSH(start->arena, all->queue,
                 (stw_ranked){(uint64_t)(INT32_MAX - (int64_t)priority_of(start, *pod)), *pod});
    stw_rank(start->arena, &all->queue);
    return pods;
}

stw_course *stw_admit(stw_course *start, const stw_pod_ids *homeless, const stw_placers *placers)
{
    admission all = {start, .placers = placers};
    stw_pod_ids pods = line_up(&all, homeless);

    if (!all.squads.count)
        return placers->place(start, &pods);

    stw_course *best = fill_up(&all, stw_course_copy(start->arena, start));
    stw_course *with_all = may_all_fit(&all, best) ? plan_for(&all, &pods) : NULL;

    if (with_all)
        return with_all;
    return repack(&all, placers->is_thorough ? give_second_chances(&all, best) : best);
}
