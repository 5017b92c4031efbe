#include "planners/down/screen.h"

#include "kernel/base/parallel.h"
#include "planners/down/precheck.h"
#include "planners/scene/drain_rules.h"

#define CANDIDATES_A_TASK 64
#define CLASSES_A_TASK 512

typedef struct {
    const stw_course *course;
    const stw_candidates *candidates;
    stw_mover **movers;       /* by worker */
    stw_node_id *first_hosts; /* by class; null where the classes are too many to be worth asking about */
    bool *passes;             /* by candidate */
} screening;

static void find_first_hosts(void *context, size_t first, size_t end, int worker)
{
    const screening *work = context;

    for (size_t id = first; id < end; id++) {
        const stw_class *class = &work->course->scene->snapshot->classes.items[id];

        work->first_hosts[id] = class->is_placeable ? stw_first_roomy_host(work->movers[worker], class) : STW_NONE;
    }
}

static bool surely_passes(const screening *work, stw_node_id node)
{
    const stw_scene *scene = work->course->scene;

    STW_EACH_POD_ON (pod, work->course->sim, node) {
        stw_node_id host = work->first_hosts[scene->snapshot->class_ids[pod]];

        if ((host == STW_NONE || host == node) && stw_drainability_of(scene, pod) == STW_MOVES)
            return false;
    }
    return true;
}

static void screen_some(void *context, size_t first, size_t end, int worker)
{
    const screening *work = context;

    for (size_t index = first; index < end; index++) {
        stw_node_id node = work->candidates->list.items[index].node;

        work->passes[index] =
            (work->first_hosts && surely_passes(work, node)) || stw_passes_precheck(work->movers[worker], node);
    }
}

static stw_mover **movers_for(stw_course *course, int threads)
{
    stw_mover mover = stw_mover_start(course), **movers = STW_NEW(course->arena, stw_mover *, (size_t)threads);

    for (int worker = 0; worker < threads; worker++) {
        mover.arena = mover.vacancies.arena = stw_arenas_of(course)[worker];
        movers[worker] = STW_COPY(mover.arena, &mover, 1);
    }
    return movers;
}

stw_candidates stw_screen(stw_course *course, const stw_candidates *candidates)
{
    int threads = stw_threads_for(course->scene);
    size_t classes = course->scene->snapshot->classes.count;
    screening work = {course, candidates, movers_for(course, threads),
                      .passes = STW_NEW(course->arena, bool, candidates->list.count)};
    stw_candidates hopeful = {.max_moves = candidates->max_moves};

    if (classes < candidates->moves) {
        work.first_hosts = STW_NEW(course->arena, stw_node_id, classes);
        stw_parallel_ranges(threads, classes, CLASSES_A_TASK, find_first_hosts, &work);
    }
    stw_parallel_ranges(threads, candidates->list.count, CANDIDATES_A_TASK, screen_some, &work);
    STW_RESERVE(course->arena, hopeful.list, candidates->list.count);
    STW_EACH (candidate, candidates->list) {
        if (work.passes[candidate - candidates->list.items]) {
            STW_PUSH(course->arena, hopeful.list, *candidate);
            hopeful.moves += candidate->moves;
        }
    }
    return hopeful;
}
