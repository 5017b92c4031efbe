#include "planners/repair/repair_plan.h"

#include "kernel/simulation/shortfall.h"
#include "planners/down/evacuate.h"
#include "planners/down/scale_down.h"
#include "planners/down/shrink.h"
#include "planners/repair/gang_nodes.h"
#include "planners/repair/shun.h"
#include "planners/tuning.h"
#include "planners/up/scale_up.h"

typedef struct {
    stw_repair_order order;
    const stw_course *exact;
} attempt;

/* The pods that new nodes may be bought for. */
static stw_pod_ids buyers(const stw_course *start, const stw_pod_ids *homeless, bool consolidates)
{
    stw_node_ids all = {0};

    for (stw_node_id node = 0; consolidates && node < start->scene->census->node_count; node++)
        STW_PUSH(start->arena, all, node);

    stw_pod_ids pods = stw_moving_pods(start, &all);

    STW_EACH (pod, *homeless)
        STW_PUSH(start->arena, pods, *pod);
    return pods;
}

static attempt attempt_for(stw_repair_order order, const stw_course *grown, stw_ambition ambition)
{
    stw_course *course = stw_course_copy(order.start->arena, grown);

    order.adds_for_moves &= ambition == STW_AS_ASKED;
    order.stuck = stw_new_ids(order.start->arena, grown->scene->census->node_count);
    course->usage.shunned = order.shunned;
    return (attempt){order, stw_remove_nodes(course, ambition, order.stuck)};
}

static stw_repaired repair(attempt tried)
{
    return stw_repair_course(&tried.order, tried.exact);
}

/* Repair makes a plan dearer, so a consolidation may no longer pay, nor the moves meet --min-savings. */
static stw_repaired repair_grown(const stw_course *start, const stw_course *grown, const stw_pod_ids *homeless,
                                 stw_str watched)
{
    const stw_policy *policy = start->scene->policy;
    stw_pod_ids pods = buyers(start, homeless, policy->consolidate);
    stw_repair_order order = {start, .adds_for_moves = policy->consolidate, .nodes_for_placements = grown->added.count,
                              .shunned = stw_find_shunned(start->arena, start->scene, &pods), .watched = watched};
    stw_repaired best = repair(attempt_for(order, grown, STW_AS_ASKED));

    if (policy->consolidate) {
        order.shunned = stw_find_shunned(start->arena, start->scene, homeless); /* as without --consolidate */

        attempt modest = attempt_for(order, grown, STW_NO_CONSOLIDATION);

        if (!stw_consolidates_better(best.course, modest.exact)) {
            modest.order.rival = stw_consolidates_better(best.course, grown) ? best.course : NULL;

            stw_repaired other = repair(modest);

            best = !other.course || stw_consolidates_better(best.course, other.course) ? best : other;
        }
    }
    if (policy->min_savings > 0 && best.course->moves.count && !stw_saves_enough(grown, best.course))
        best = repair(attempt_for(order, grown, STW_NO_MOVES));
    return best;
}

/* Leaves out the pods of the gangs that this course has short. */
static stw_pod_ids without_short_gangs(const stw_course *course, const stw_pod_ids *pods)
{
    const stw_gangs *gangs = &course->scene->gangs;
    bool *is_short = STW_NEW(course->arena, bool, gangs->list.count);
    stw_pod_ids kept = {0};

    STW_EACH (gang, gangs->list)
        is_short[gang - gangs->list.items] = stw_shortfall(course->sim, gang, NULL) > 0;
    STW_EACH (pod, *pods)
        if (!stw_gang_of(gangs, *pod) || !is_short[gangs->of_pod[*pod]])
            STW_PUSH(course->arena, kept, *pod);
    return kept;
}

/* The scheduler may give a gang's room to other pods, and the nodes that were bought for it must then not stay. */
stw_repaired stw_repair_plan(const stw_course *start, const stw_pod_ids *homeless, stw_str watched)
{
    stw_pod_ids wanted = *homeless;
    const stw_course *grown = stw_scale_up(stw_course_copy(start->arena, start), &wanted);
    stw_repaired repaired = repair_grown(start, grown, &wanted, watched);

    for (int replans = 0; replans < STW_GANG_REPLANS && stw_gives_up_a_gang(grown, repaired.placed->sim); replans++) {
        double weight = stw_net_weight(&grown->usage);

        wanted = without_short_gangs(repaired.placed, &wanted);
        grown = stw_scale_up(stw_course_copy(start->arena, start), &wanted);
        if (!repaired.placed->added.count ||
            (weight > 0 && stw_net_weight(&grown->usage) >= STW_GANG_KEPT_SHARE * weight))
            break;
        repaired = repair_grown(start, grown, &wanted, watched);
    }
    return repaired;
}
