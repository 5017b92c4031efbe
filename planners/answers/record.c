#include "planners/answers/record.h"

#include <math.h>

#include "kernel/base/parallel.h"
#include "planners/answers/floor.h"
#include "planners/answers/new_names.h"
#include "planners/down/cautions.h"
#include "planners/down/waves.h"
#include "planners/scene/drain_rules.h"

#define REMOVALS_A_TASK 64

/* How many nodes of an offering have been listed. */
typedef struct {
    int64_t upcoming, added;
} tally;

static void list_new_node(stw_namer *namer, stw_plan *plan, const stw_offering *offering, tally *listed, bool upcoming,
                          int stage)
{
    stw_new_node node = {stw_next_name(namer, offering->group),
                         namer->scene->groups.list.items[offering->group].name,
                         upcoming,
                         stage,
                         offering->variety,
                         upcoming && offering->claims.count ? offering->claims.items[listed->upcoming] : NULL,
                         offering->price};

    STW_PUSH(namer->arena, plan->new_nodes, node);
    ++*(upcoming ? &listed->upcoming : &listed->added);
}

static void list_new_nodes(stw_course *course, stw_plan *plan)
{
    const stw_scene *scene = course->scene;
    size_t existing = scene->census->node_count;
    tally *tallies = STW_NEW(course->arena, tally, stw_offering_count(scene));
    stw_namer namer = {.arena = course->arena, .scene = scene};

    course->added_names = STW_NEW(course->arena, stw_str, course->sim->node_count - existing);
    for (size_t index = 0; existing + index < course->sim->node_count; index++) {
        stw_offering_id id = stw_offering_in(course, (stw_node_id)(existing + index));
        const stw_offering *offering = stw_offering_at(scene, id);
        bool is_upcoming = course->added.items[index].is_prepaid && tallies[id.index].upcoming < offering->upcoming;

        list_new_node(&namer, plan, offering, &tallies[id.index], is_upcoming, course->added.items[index].stage);
        course->added_names[index] = plan->new_nodes.items[index].name;
    }
    /* A group that grows lists the nodes that take no pod as well. */
    STW_EACH_OFFERING (id, scene) {
        const stw_offering *offering = stw_offering_at(scene, id);
        tally *listed = &tallies[id.index];

        while (stw_added_to(&course->usage, offering->group) && listed->upcoming < offering->upcoming)
            list_new_node(&namer, plan, offering, listed, true, 1);
        while (listed->added < course->usage.offerings[id.index].added)
            list_new_node(&namer, plan, offering, listed, false, 1);
        plan->starting_nodes += (size_t)STW_MIN(listed->upcoming, offering->awaited);
    }
    STW_EACH (group, scene->groups.list) {
        int64_t added = stw_added_to(&course->usage, (stw_group_id)(group - scene->groups.list.items));

        if (added)
            STW_PUSH(course->arena, plan->scale_up, (stw_growth){group->name, group->size, group->size + added});
    }
    STW_SORT(plan->new_nodes, stw_by_name);
}

static void list_placements(stw_arena *arena, const stw_course *course, stw_plan *plan)
{
    stw_bindings *bindings = NULL;

    STW_RESERVE(arena, plan->placements, course->placements.count);
    STW_EACH (landing, course->placements)
        STW_PUSH(
            arena, plan->placements,
            (stw_placement){course->scene->census->pods[landing->pod]->key, stw_name_of(course, landing->node), NULL});
    STW_EACH (bound, course->bound_pvcs) {
        stw_placement *placement = &plan->placements.items[bound->placement];
        const stw_volume_record *volume = bound->choice.volume;

        if (!bindings || !placement->volumes)
            placement->volumes = bindings = STW_NEW(arena, stw_bindings, 1);
        STW_PUSH(arena, *bindings, (stw_binding){bound->choice.claim->claim->key, volume ? volume->volume->key : NULL});
        STW_SORT(*bindings, stw_by_name);
    }
}

void stw_record_preemptions(stw_arena *arena, const stw_course *course, stw_preemptions *preemptions)
{
    const stw_pod *const *pods = course->scene->census->pods;

    STW_EACH (victim, course->victims) {
        if (victim->is_first)
            STW_PUSH(arena, *preemptions,
                     (stw_preemption){.pod = pods[victim->for_landing.pod]->key,
                                      stw_name_of(course, victim->for_landing.node)});

        stw_names *names = &preemptions->items[preemptions->count - 1].victims;

        STW_PUSH(arena, *names, pods[victim->pod]->key);
        STW_SORT(*names, stw_by_name);
    }
}

stw_removal stw_record_departure(stw_arena *arena, const stw_course *course, const stw_departure *departure)
{
    const stw_scene *scene = course->scene;
    const stw_census *census = scene->census;
    const stw_group *group = stw_group_of(scene, departure->node);
    stw_removal removal = {census->nodes[departure->node]->key, group ? group->name : NULL, 1,
                           .price = group ? stw_offering_of(scene, departure->node)->price : NAN};

    STW_EACH_RESIDENT (pod, census, departure->node)
        stw_prefetch(census->pods[pod]);
    for (size_t index = departure->first_move; index < departure->first_move + departure->move_count; index++)
        if (course->moves.items[index].node < census->node_count)
            stw_prefetch(census->nodes[course->moves.items[index].node]);
    STW_RESERVE(arena, removal.moves, departure->move_count);
    for (size_t index = departure->first_move; index < departure->first_move + departure->move_count; index++) {
        stw_landing move = course->moves.items[index];

        STW_PUSH(arena, removal.moves, (stw_move){census->pods[move.pod]->key, stw_name_of(course, move.node)});
    }
    STW_EACH_RESIDENT (pod, census, departure->node) {
        const stw_class *class = stw_class_of(scene->snapshot, pod);

        if (course->sim->nodes[pod] == STW_NONE && stw_class_has(class, STW_POD_DAEMON) && !class->is_expendable)
            STW_PUSH(arena, removal.daemon_pods, census->pods[pod]->key);
    }
    stw_add_cautions(arena, course, departure, &removal);
    return removal;
}

/* Adds the daemon pods that were pending, and that the plan has placed on a node which then goes. */
static void add_placed_daemons(const stw_course *course, stw_plan *plan)
{
    const stw_census *census = course->scene->census;
    stw_names *placed = NULL; /* by node */

    STW_EACH (placement, course->placements) {
        if (course->sim->nodes[placement->pod] != STW_NONE ||
            !stw_pod_has(census->pods[placement->pod], STW_POD_DAEMON))
            continue;
        placed = placed ? placed : STW_NEW(course->arena, stw_names, census->node_count);
        STW_PUSH(course->arena, placed[placement->node], census->pods[placement->pod]->key);
    }
    for (size_t index = 0; placed && index < course->departures.count; index++) {
        stw_names *all = &placed[course->departures.items[index].node];

        STW_EACH (name, plan->scale_down.items[index].daemon_pods)
            STW_PUSH(course->arena, *all, *name);
        STW_SORT(*all, stw_by_name);
        plan->scale_down.items[index].daemon_pods = *all;
    }
}

static int64_t *number_waves(stw_arena *arena, const stw_course *course)
{
    int64_t *waves = STW_NEW(arena, int64_t, course->departures.count);
    stw_wave wave = stw_wave_start(arena, course->scene);

    STW_EACH (departure, course->departures) {
        size_t end = departure->first_move + departure->move_count;
        bool is_full = stw_is_pool_used_up(&wave, departure->node);

        stw_prefetch_pdbs(course->scene, departure->node);
        for (size_t index = departure->first_move; index < end; index++)
            is_full |= stw_used_up_pdb(&wave, course->moves.items[index].pod) != NULL;
        wave.number += is_full;
        stw_wave_spend_node(&wave, departure->node);
        for (size_t index = departure->first_move; index < end; index++)
            stw_wave_spend(&wave, course->moves.items[index].pod);
        waves[departure - course->departures.items] = departure->wave ? departure->wave : wave.number;
    }
    return waves;
}

/* The parts of the work that can run side by side, the longest first. The removals come some at a time. */
enum {
    FLOOR,
    PLACEMENTS,
    WAVES,
    FIRST_REMOVALS
};

typedef struct {
    stw_course *course;
    stw_plan *plan;
    const int64_t *waves;
} recording;

static void record_part(void *context, size_t part, int worker)
{
    recording *work = context;
    stw_course *course = work->course;
    stw_arena *arena = course->scene->arenas[worker];

    if (part == FLOOR) {
        work->plan->summary.cost_floor = work->plan->is_drain ? NAN : stw_cost_floor(arena, course);
    } else if (part == PLACEMENTS) {
        if (!course->added_names)
            list_new_nodes(course, work->plan);
        list_placements(arena, course, work->plan);
    } else if (part == WAVES) {
        work->waves = number_waves(arena, course);
    } else {
        size_t first = (part - FIRST_REMOVALS) * REMOVALS_A_TASK;

        for (size_t index = first; index < STW_MIN(first + REMOVALS_A_TASK, course->departures.count); index++)
            work->plan->scale_down.items[index] = stw_record_departure(arena, course, &course->departures.items[index]);
    }
}

void stw_record(stw_course *course, stw_plan *plan)
{
    size_t removals = course->departures.count;
    recording work = {course, plan, NULL};

    plan->scene = course->scene;
    plan->summary = stw_summarise(course);
    if (course->moves.count) /* else only the placements need the names */
        list_new_nodes(course, plan);
    STW_RESERVE(course->arena, plan->scale_down, removals);
    plan->scale_down.count = removals;
    stw_parallel_for(stw_threads_for(course->scene),
                     FIRST_REMOVALS + (removals + REMOVALS_A_TASK - 1) / REMOVALS_A_TASK, record_part, &work);
    for (size_t index = 0; index < removals; index++)
        plan->scale_down.items[index].wave = work.waves[index];
    add_placed_daemons(course, plan);
    stw_record_preemptions(course->arena, course, &plan->preemptions);
}

static void warn_if_unsure(stw_arena *arena, stw_plan *plan)
{
    const stw_rehearsal *rehearsal = &plan->rehearsal;

    if (rehearsal->clean == rehearsal->runs)
        return;
    plan->warnings = stw_copy_warnings(arena, &plan->warnings);
    STW_PUSH(arena, plan->warnings,
             stw_format(arena,
                        "%zu of %zu rehearsals left a listed pod without a node (such as %s): "
                        "which pods get one depends on the order in which kube-scheduler takes them",
                        rehearsal->runs - rehearsal->clean, rehearsal->runs, rehearsal->stranded_pod));
}

void stw_record_repaired(const stw_repaired *repaired, stw_plan *plan)
{
    const stw_watcher *watcher = &repaired->watcher;

    stw_record(repaired->course, plan);
    plan->by_scheduler = true;
    plan->rehearsal = repaired->rehearsal;
    plan->contest = watcher->contest;
    for (size_t index = 0; index < watcher->nodes.count; index++)
        watcher->contest->best.items[index].node = stw_name_of(repaired->course, watcher->nodes.items[index]);
    warn_if_unsure(repaired->course->arena, plan);
}

stw_summary stw_summarise(const stw_course *course)
{
    const stw_scene *scene = course->scene;

    return (stw_summary){
        .nodes = scene->census->node_count,
        .pods = scene->census->unfinished_pods,
        .pending_pods = scene->census->pending_count,
        .cost_before = stw_cost_before(scene),
        .cost_after = stw_cost_after(&course->usage),
        .cost_floor = NAN,
    };
}
