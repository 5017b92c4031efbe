#include "planners/repair/repair.h"

#include "planners/down/candidates.h"
#include "planners/rehearse/rehearse.h"
#include "planners/repair/gang_nodes.h"
#include "planners/repair/harden.h"
#include "planners/repair/witness.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/eligibility.h"

/* A pod that the run left out may have been given a place on a leaver since, and may never leave it. */
static bool is_held(const stw_course *course, stw_node_id node)
{
    if (!stw_has_had_a_landing(course, node))
        return false;

    stw_drain_outlook outlook = stw_judge_node(course->scene, course->sim, node);

    return outlook.blocker != STW_NONE || outlook.waiter != STW_NONE || stw_has_taken_pods(course, node);
}

static bool may_go(const stw_draft *draft, const stw_course *course, stw_node_id node)
{
    return draft->order->is_drain || (!is_held(course, node) && !stw_why_not_remove(&course->usage, node) &&
                                      !stw_ineligibility(course->scene, course->sim, node));
}

/* The waves are numbered anew, since one may have lost all its nodes. */
static void retrace_waves(const stw_draft *draft, const stw_run *run, stw_course *course)
{
    const stw_itinerary *itinerary = &draft->itinerary;
    stw_mover mover = stw_mover_start(course);
    int64_t wave = 0, last = 0;

    for (size_t word = 0; word < stw_words_for(draft->scene->census->node_count); word++)
        mover.hosts[word] &= ~itinerary->closed[word];
    STW_EACH (leaver, itinerary->leavers) {
        stw_trail_commit(course->sim);
        if (!may_go(draft, course, leaver->node))
            continue;
        if (!stw_retrace_drain(&mover, run, (size_t)(leaver - itinerary->leavers.items), leaver->node)) {
            draft->order->stuck[leaver->node] = mover.stuck;
            continue;
        }
        wave += leaver->wave != last;
        last = leaver->wave;
        course->departures.items[course->departures.count - 1].wave = wave;
    }
    stw_trail_commit(course->sim);
}

/* The itinerary that the plan really has, which answers for just the pods that the plan places. */
static stw_itinerary itinerary_of(const stw_draft *draft, const stw_repaired *repaired)
{
    const stw_course *course = repaired->course;
    const stw_snapshot *snapshot = draft->scene->snapshot;
    stw_itinerary itinerary = stw_itinerary_copy(draft->arena, &draft->itinerary);

    itinerary.arrivals.count = itinerary.leavers.count = 0;
    if (!draft->order->cordoned)
        memset(itinerary.closed, 0, stw_words_for(snapshot->node_count) * sizeof *itinerary.closed);
    for (int stage = 1; stage <= STW_MOST_STAGES; stage++)
        for (size_t index = 0; index < course->added.count; index++)
            if (course->added.items[index].stage == stage)
                STW_PUSH(
                    draft->arena, itinerary.arrivals,
                    (stw_arrival){(uint32_t)stw_template_of(course->sim, (stw_node_id)(snapshot->node_count + index)),
                                  stage});
    STW_EACH (departure, course->departures)
        stw_add_leaver(draft->arena, &itinerary, departure->node, departure->wave);
    memset(itinerary.excused, 0, snapshot->classes.count * sizeof *itinerary.excused);
    STW_EACH (pod, repaired->homeless)
        itinerary.excused[snapshot->class_ids[*pod]] += repaired->placed->sim->nodes[*pod] == STW_NONE;
    return itinerary;
}

/* Whether each clean run of the first is a clean run of the second, which has no other nodes. */
static bool vouches_for(const stw_itinerary *rehearsed, const stw_itinerary *other)
{
    for (size_t id = 0; id < rehearsed->scene->snapshot->classes.count; id++)
        if (rehearsed->excused[id] > other->excused[id])
            return false;
    return rehearsed->arrivals.count == other->arrivals.count && rehearsed->leavers.count == other->leavers.count;
}

static stw_run *run_witness(const stw_draft *draft, stw_watcher *watcher)
{
    stw_run *run = stw_run_start(draft->arena, &draft->itinerary, draft->witness);

    *watcher = (stw_watcher){.pod = draft->order->watched};
    stw_watch_run(run, watcher);
    stw_run_through(run);
    return run;
}

stw_repaired stw_repair_course(const stw_repair_order *order, const stw_course *exact)
{
    stw_arena *arena = order->start->arena;
    stw_draft draft = stw_draft_of(arena, order, exact);
    stw_repaired repaired = {.stuck = order->stuck};
    stw_run *run;
    bool is_thinned = false;

    if (!stw_harden(&draft, exact, &run))
        return repaired;
    if (!run || order->watched)
        run = run_witness(&draft, &repaired.watcher);
    for (; !order->is_drain && stw_gives_up_a_gang(exact, run->sim) && stw_drop_empty_arrivals(&draft, run);
         is_thinned = true)
        run = run_witness(&draft, &repaired.watcher);
    repaired.placed = stw_retrace_stages(stw_course_copy(arena, order->start), run, &repaired.homeless);
    repaired.course = stw_course_copy(arena, repaired.placed);
    retrace_waves(&draft, run, repaired.course);

    stw_itinerary final = itinerary_of(&draft, &repaired);

    repaired.rehearsal = !is_thinned && vouches_for(&draft.itinerary, &final)
                             ? draft.rehearsal
                             : stw_rehearse(arena, &final, 0, draft.rehearsal.runs);
    return repaired;
}
