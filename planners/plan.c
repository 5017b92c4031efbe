/* `plan`: everything, in the order in which it replays. */
#include "kernel/base/parallel.h"
#include "planners/answers.h"
#include "planners/down/scale_down.h"
#include "planners/evict.h"
#include "planners/floor.h"
#include "planners/record.h"
#include "planners/up/scale_up.h"
#include "planners/up/unschedulable.h"

typedef struct {
    stw_course *course;
    stw_plan *plan;
    stw_arena *floor_arena;
    double floor;
} finishing;

static void finish(void *context, size_t part, int worker)
{
    finishing *work = context;

    (void)worker;
    if (part == 0)
        stw_record(work->course, work->plan);
    else
        work->floor = stw_cost_floor(work->floor_arena, work->course);
}

/* The floor only reads the course, so it is worked out while the rest is written down. */
static void write_up(stw_course *course, stw_plan *plan)
{
    finishing work = {course, plan, stw_arena_child(course->arena), 0};

    stw_parallel_for(stw_threads_for(course->scene), 2, finish, &work);
    plan->now = course->scene->policy->now;
    plan->repairs = course->scene->groups.repairs;
    plan->warnings = course->scene->warnings;
    plan->summary.cost_floor = work.floor;
}

stw_plan *stw_make_plan(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_AUTOSCALER);
    stw_course *course = stw_course_start(arena, scene);
    stw_plan *plan = STW_NEW(arena, stw_plan, 1);
    stw_pod_ids homeless = stw_evict(arena, scene, course->sim, plan);

    if (policy->enforce_node_group_min_size)
        stw_quota_enforce_min_sizes(&course->quota);
    course = stw_scale_up(course, &homeless);
    stw_list_unschedulable(course, &homeless, plan);
    course = stw_scale_down(course, plan);
    write_up(course, plan);
    return plan;
}
