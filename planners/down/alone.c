#include "planners/down/alone.h"

#include <stdatomic.h>

#include "kernel/base/parallel.h"

#define TRIALS_A_TURN 4

/* Each mover but the first needs a copy of the course, so more threads than this cost more than they save. */
#define MOST_MOVERS 16

/* And so does a copy that takes longer than its share of the trials. */
#define PODS_COPIED_PER_TRIAL 1000

typedef struct {
    stw_course *course;
    size_t count;
    stw_trial *trial;
    void *context;
    stw_mover *movers[MOST_MOVERS];
    atomic_size_t next;
} trials;

/* The first mover has the course itself, so all copies are made before any trial. */
static void equip(void *context, size_t index, int worker)
{
    trials *all = context;
    stw_course *course = index ? stw_course_copy(all->course->scene->arenas[index], all->course) : all->course;
    stw_mover mover = stw_mover_start(course);

    (void)worker;
    all->movers[index] = STW_COPY(course->arena, &mover, 1);
}

static void take_turns(void *context, size_t number, int worker)
{
    trials *all = context;
    stw_mover *mover = all->movers[number];
    stw_checkpoint untouched = stw_course_mark(mover->course);

    (void)worker;
    for (size_t first; (first = atomic_fetch_add(&all->next, TRIALS_A_TURN)) < all->count;) {
        for (size_t index = first; index < STW_MIN(first + TRIALS_A_TURN, all->count); index++) {
            all->trial(mover, index, number, all->context);
            stw_course_undo(mover->course, untouched);
        }
    }
}

void stw_try_each_alone(stw_course *course, size_t count, stw_trial *trial, void *context)
{
    int threads = stw_threads_for(course->scene);
    size_t turns = (count + TRIALS_A_TURN - 1) / TRIALS_A_TURN, movers = STW_MIN((size_t)threads, MOST_MOVERS);
    trials all = {course, count, trial, .context = context};

    movers =
        STW_MIN(STW_MIN(movers, turns), 1 + count * PODS_COPIED_PER_TRIAL / (course->scene->census->pod_count + 1));
    stw_parallel_for(threads, movers, equip, &all);
    stw_parallel_for(threads, movers, take_turns, &all);
}
