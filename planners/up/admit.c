#include "planners/up/admit.h"

#include "kernel/base/rank.h"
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
static stw_course *take_turns(const admission *all, stw_usher *usher)
{
    const stw_gangs *gangs = &all->start->scene->gangs;
    stw_course *course = usher->course;
    bool *is_open = find_open_gangs(course);
    const stw_squad *squad = all->squads.items, *last = squad + all->squads.count;

    for (const stw_ranked *next = all->queue.items, *end = next + all->queue.count; next < end;) {
        stw_pod_ids singles = {0};

        for (; squad < last && squad->gang->priority >= priority_of(course, next->id); squad++)
            if (!is_open[squad->gang - gangs->list.items])
                is_open[squad->gang - gangs->list.items] = stw_place_squad(usher, squad);
        for (uint64_t tier = next->key; next < end && next->key == tier; next++)
            if (course->sim->nodes[next->id] == STW_NONE &&
                (gangs->of_pod[next->id] == STW_NONE || is_open[gangs->of_pod[next->id]]))
                STW_PUSH(course->arena, singles, next->id);
        if (singles.count)
            course = all->placers->place_quickly(course, &singles);
        if (course != usher->course) /* balancing gives the added nodes other sizes */
            *usher = (stw_usher){.course = course};
        stw_trail_commit(course->sim);
    }
    return course;
}

/* What lands may open the way for what was refused before it. */
static stw_course *fill_up(const admission *all, stw_course *course)
{
    stw_usher usher = {.course = course};

    for (size_t placed = SIZE_MAX; placed != course->placements.count;) {
        placed = course->placements.count;
        course = take_turns(all, &usher);
    }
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

/* Those before a gang may have been placed so badly that it has found no room. */
static stw_course *give_second_chances(const admission *all, stw_course *best)
{
    size_t chances = STW_MIN(STW_GANG_EFFORT / (all->queue.count + best->sim->node_count), STW_MOST_GANG_CHANCES);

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
    stw_course *best = all.squads.count ? plan_for(&all, &pods) : placers->place(start, &pods);

    if (best)
        return best;
    best = fill_up(&all, stw_course_copy(start->arena, start));
    if (placers->is_thorough)
        best = give_second_chances(&all, best);
    return repack(&all, best);
}
