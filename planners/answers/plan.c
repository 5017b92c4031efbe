/* `plan`: everything, in the order in which it replays. */
#include <math.h>

#include "planners/answers/answers.h"
#include "planners/answers/fragmentation.h"
#include "planners/answers/record.h"
#include "planners/answers/waiting.h"
#include "planners/down/scale_down.h"
#include "planners/repair/repair_plan.h"
#include "planners/scene/evict.h"
#include "planners/scene/spanned_zones.h"
#include "planners/up/scale_up.h"
#include "planners/up/unschedulable.h"

static void plan_exactly(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan)
{
    course = stw_scale_up(course, homeless);
    stw_list_unschedulable(course, homeless, plan);
    course = stw_scale_down(course, plan);
    stw_record(course, plan);
}

static void plan_for_the_scheduler(const stw_course *start, const stw_pod_ids *homeless, stw_str watched,
                                   stw_plan *plan)
{
    stw_repaired repaired = stw_repair_plan(start, homeless, watched);

    stw_list_unschedulable(repaired.placed, &repaired.homeless, plan);
    stw_list_kept_nodes(repaired.placed, repaired.course, repaired.stuck, plan);
    stw_record_repaired(&repaired, plan);
}

static void list_node_costs(stw_arena *arena, const stw_scene *scene, stw_plan *plan)
{
    STW_RESERVE(arena, plan->node_costs, scene->census->node_count + plan->new_nodes.count);
    for (stw_node_id node = 0; node < scene->census->node_count; node++) {
        const stw_offering *offering = stw_offering_of(scene, node);

        STW_PUSH(arena, plan->node_costs,
                 (stw_node_cost){scene->census->nodes[node]->key, offering ? offering->price : NAN});
    }
    STW_EACH (node, plan->new_nodes)
        STW_PUSH(arena, plan->node_costs, (stw_node_cost){node->name, node->price});
}

stw_plan *stw_make_plan_watching(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_str pod)
{
    arena = stw_arena_for(arena, state, policy);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_AUTOSCALER);
    stw_course *course = stw_course_start(arena, scene);
    stw_plan *plan = STW_NEW(arena, stw_plan, 1);

    *plan = (stw_plan){.now = policy->now,
                       .autoscalers = scene->autoscalers,
                       .repairs = scene->groups.repairs,
                       .waiting = stw_list_waiting(arena, scene->census),
                       .warnings = scene->warnings};

    stw_pod_ids homeless = stw_evict(arena, scene, course->sim, plan);

    plan->accelerators = stw_survey_accelerators(arena, scene, course->sim, &homeless);
    if (policy->enforce_node_group_min_size)
        stw_usage_enforce_min_sizes(&course->usage);
    if (policy->placement == STW_EXACT_PLACEMENT)
        plan_exactly(course, &homeless, plan);
    else
        plan_for_the_scheduler(course, &homeless, pod, plan);
    list_node_costs(arena, scene, plan);
    stw_warn_of_spanned_zones(arena, scene, plan);
    return plan;
}

stw_plan *stw_make_plan(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    return stw_make_plan_watching(arena, state, policy, NULL);
}
