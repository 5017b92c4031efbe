#include "planners/down/alone.h"

#include "kernel/base/parallel.h"

#define TRIALS_A_TASK 16

typedef struct {
    stw_course *course;
    stw_trial *trial;
    void *context;
    stw_mover **movers; /* by worker */
} trials;

static stw_mover *new_mover(stw_course *course)
{
    stw_mover mover = stw_mover_start(course);

    return STW_COPY(course->arena, &mover, 1);
}

/* The first worker has the course itself, so all copies are made before any trial. */
static void equip(void *context, size_t index, int worker)
{
    const trials *all = context;

    (void)worker;
    all->movers[index] =
        new_mover(index ? stw_course_copy(all->course->scene->arenas[index], all->course) : all->course);
}

static void try_some(void *context, size_t first, size_t end, int worker)
{
    const trials *all = context;
    stw_mover *mover = all->movers[worker];
    stw_checkpoint untouched = stw_course_mark(mover->course);

    for (size_t index = first; index < end; index++) {
        all->trial(mover, index, all->context);
        stw_course_undo(mover->course, untouched);
    }
}

void stw_try_each_alone(stw_course *course, size_t count, stw_trial *trial, void *context)
{
    int threads = count > TRIALS_A_TASK ? stw_threads_for(course->scene) : 1;
    trials all = {course, trial, context, STW_NEW(course->arena, stw_mover *, (size_t)threads)};

    stw_parallel_for(threads, (size_t)threads, equip, &all);
    stw_parallel_ranges(threads, count, TRIALS_A_TASK, try_some, &all);
}
