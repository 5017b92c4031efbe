/* `plan`: everything, in the order in which it replays. */
#include "planners/answers/answers.h"
#include "planners/answers/record.h"
#include "planners/down/scale_down.h"
#include "planners/scene/evict.h"
#include "planners/up/scale_up.h"
#include "planners/up/unschedulable.h"

stw_plan *stw_make_plan(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state, policy);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_AUTOSCALER);
    stw_course *course = stw_course_start(arena, scene);
    stw_plan *plan = STW_NEW(arena, stw_plan, 1);
    stw_pod_ids homeless = stw_evict(arena, scene, course->sim, plan);

    if (policy->enforce_node_group_min_size)
        stw_usage_enforce_min_sizes(&course->usage);
    course = stw_scale_up(course, &homeless);
    stw_list_unschedulable(course, &homeless, plan);
    course = stw_scale_down(course, plan);
    stw_record(course, plan);
    plan->now = policy->now;
    plan->repairs = scene->groups.repairs;
    plan->warnings = scene->warnings;
    return plan;
}
