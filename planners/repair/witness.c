#include "planners/repair/witness.h"

#include "kernel/simulation/shortfall.h"
#include "planners/up/scale_up.h"

/* Takes the landing's victims off. Returns false, with the course as it was, unless the pod then fits. */
static bool make_way(stw_course *course, const stw_run *run, const stw_scheduled *landing)
{
    const stw_snapshot *snapshot = course->scene->snapshot;
    const stw_class *class = stw_class_of(snapshot, landing->pod);
    stw_checkpoint before = stw_course_mark(course);

    if (class->is_expendable || course->sim->nodes[landing->pod] != STW_NONE)
        return false;
    for (uint32_t index = 0; index < landing->victim_count; index++) {
        stw_pod_id pod = run->queue.victims.items[landing->first_victim + index];

        if (course->sim->nodes[pod] == landing->node ||
            (stw_class_of(snapshot, pod)->is_expendable && snapshot->census->homes[pod] == landing->node))
            stw_preempt(course,
                        (stw_victim){pod, {landing->pod, landing->node}, course->victims.count == before.victims});
    }
    if (stw_fits(course->sim, class, landing->node))
        return true;
    stw_course_undo(course, before);
    return false;
}

static bool needs_a_node(const stw_course *course, stw_pod_id victim)
{
    const stw_class *class = stw_class_of(course->scene->snapshot, victim);

    return stw_is_made_again(class) && !class->is_expendable;
}

static void open_stage(stw_course *course, const stw_arrivals *arrivals)
{
    int stage = arrivals->items[course->added.count].stage;

    course->stage += course->added.count > 0; /* so that no number is skipped */
    while (course->added.count < arrivals->count && arrivals->items[course->added.count].stage == stage)
        stw_open(course, course->scene->offering_of_template[arrivals->items[course->added.count].template]);
}

static stw_pod_ids list_homeless(const stw_course *course, const stw_itinerary *itinerary)
{
    bool *is_listed = STW_NEW(course->arena, bool, course->scene->census->pod_count);
    stw_pod_ids homeless = itinerary->homeless;

    STW_COPY_LIST(course->arena, homeless);
    STW_EACH (pod, homeless)
        is_listed[*pod] = true;
    STW_EACH (victim, course->victims) {
        if (!is_listed[victim->pod] && needs_a_node(course, victim->pod))
            STW_PUSH(course->arena, homeless, victim->pod);
        is_listed[victim->pod] = true;
    }
    return homeless;
}

/* A pending pod that has landed, and has then been preempted for good, has had its place. */
static void drop_lost(const stw_course *course, stw_pod_ids *homeless)
{
    size_t kept = 0;

    STW_EACH (pod, *homeless)
        if (!course->landings[*pod] || needs_a_node(course, *pod))
            homeless->items[kept++] = *pod;
    homeless->count = kept;
}

/* Retraces the landing at this index and, if it is a gang's, those of that gang which follow it before `end`. They
 * stand only if the gang is whole. Returns the index of the next. */
static size_t retrace_turn(stw_course *course, const stw_run *run, size_t index, size_t end)
{
    const stw_scheduled *log = run->queue.log.items;
    const stw_gang *gang = stw_gang_of(&course->scene->gangs, log[index].pod);
    stw_checkpoint before = stw_course_mark(course);

    do {
        if (make_way(course, run, &log[index]))
            stw_place(course, log[index].pod, log[index].node);
    } while (++index < end && gang && stw_gang_of(&course->scene->gangs, log[index].pod) == gang);
    if (gang && stw_shortfall(course->sim, gang, NULL))
        stw_course_undo(course, before);
    stw_trail_commit(course->sim);
    return index;
}

/* Room for a gang is no proof that the scheduler would use it so. One that the run has left short stays so. */
static bool is_of_a_short_gang(const stw_course *course, stw_pod_id pod)
{
    const stw_gang *gang = stw_gang_of(&course->scene->gangs, pod);

    return gang && stw_shortfall(course->sim, gang, NULL);
}

stw_course *stw_retrace_stages(stw_course *course, const stw_run *run, stw_pod_ids *homeless)
{
    stw_pod_ids left = {0};

    STW_RESERVE(course->arena, course->placements, run->placements);
    for (size_t index = 0, stage = 0; stage <= run->stage_starts.count; stage++) {
        size_t end = stage < run->stage_starts.count ? run->stage_starts.items[stage] : run->placements;

        while (index < end)
            index = retrace_turn(course, run, index, end);
        if (stage < run->stage_starts.count)
            open_stage(course, &run->itinerary->arrivals);
    }
    stw_trail_commit(course->sim);
    *homeless = list_homeless(course, run->itinerary);
    drop_lost(course, homeless);
    STW_EACH (pod, *homeless)
        if (course->sim->nodes[*pod] == STW_NONE && !stw_yields_to_expendable(course->scene->snapshot, *pod) &&
            !is_of_a_short_gang(course, *pod))
            STW_PUSH(course->arena, left, *pod);
    return left.count ? stw_scale_up(course, &left) : course;
}

/* Adds the victims from this one on to the pods that must land. Returns false if one would be lost for good. */
static bool take_on_victims(stw_mover *mover, size_t first)
{
    const stw_course *course = mover->course;

    for (const stw_victim *victim = &course->victims.items[first]; first < course->victims.count; first++, victim++) {
        const stw_class *class = stw_class_of(course->scene->snapshot, victim->pod);

        mover->stuck = victim->for_landing.pod;
        if (needs_a_node(course, victim->pod))
            STW_PUSH(mover->arena, mover->pods, (stw_ranked){0, victim->pod});
        else if (stw_is_missed(class))
            return false;
    }
    return true;
}

bool stw_retrace_drain(stw_mover *mover, const stw_run *run, size_t turn, stw_node_id node)
{
    stw_course *course = mover->course;
    stw_checkpoint before = stw_course_mark(course);

    stw_list_largest_first(mover, node);
    stw_depart(course, node);
    for (size_t index = turn ? run->drain_ends.items[turn - 1] : run->placements; index < run->drain_ends.items[turn];
         index++) {
        const stw_scheduled *landing = &run->queue.log.items[index];

        if (make_way(course, run, landing))
            stw_move_pod(course, landing->pod, landing->node);
    }
    if ((before.victims == course->victims.count || take_on_victims(mover, before.victims)) &&
        stw_land_the_rest(mover, &(stw_search_style){STW_LOOSEST_FIT, NULL, STW_NONE}))
        return true;
    stw_course_undo(course, before);
    return false;
}
