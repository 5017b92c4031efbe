#include "planners/improve/idle.h"

#include "kernel/base/rank.h"
#include "planners/improve/top_up.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/eligibility.h"

static bool is_underused(const stw_course *course, stw_node_id node)
{
    return !stw_is_above_threshold(stw_utilization_of(course->scene, course->sim, node)) &&
           !stw_ineligibility(course->scene, course->sim, node);
}

static bool is_idle(const stw_course *course, stw_node_id node)
{
    stw_drain_outlook outlook = stw_judge_node(course->scene, course->sim, node);

    return !outlook.moving && outlook.blocker == STW_NONE && outlook.waiter == STW_NONE;
}

stw_node_ids stw_find_idle_hosts(const stw_course *start, const stw_course *best)
{
    stw_node_ids idle = {0};

    for (stw_node_id node = 0; best->scene->policy->scale_down_enabled && node < best->scene->census->node_count;
         node++)
        if (best->sim->first_resident[node] != start->sim->first_resident[node] && is_underused(best, node) &&
            is_idle(start, node) && !stw_why_not_remove(&best->usage, node))
            STW_PUSH(best->arena, idle, node);
    return idle;
}

static bool lift_all(stw_layout *layout, stw_node_id node)
{
    const stw_host *host = &layout->hosts[node];

    while (host->shares.count && host->shares.items->peers->mobility == STW_ROAMS)
        stw_lift(layout, node, host->shares.items->peers, host->shares.items->count);
    return !host->shares.count;
}

/* By node: whether it stays, though it take no pod. */
static bool *find_staying(const stw_layout *layout, const stw_course *start)
{
    bool *stays = STW_NEW(layout->arena, bool, layout->view.node_count);

    for (stw_node_id node = 0; node < layout->view.node_count; node++)
        stays[node] = node >= layout->scene->census->node_count || !is_underused(start, node);
    return stays;
}

static bool has_steps_left(const stw_layout *layout)
{
    return layout->steps < STW_SPARING_STEPS + STW_SPARING_STEPS_A_NODE * layout->view.node_count;
}

/* The first round only fills gaps, and the others swap as well. */
static bool rehome_loose(stw_layout *layout, const bool *stays)
{
    for (int round = 0; round < STW_SPARING_ROUNDS; round++) {
        for (stw_node_id node = 0; node < layout->view.node_count && has_steps_left(layout); node++) {
            layout->steps++;
            if (stays[node] || layout->hosts[node].shares.count)
                (round ? stw_top_up : stw_fill)(layout, node);
            if (!layout->loose.list.count)
                return true;
        }
    }
    return false;
}

void stw_spare_idle_hosts(stw_layout *layout, const stw_course *start, const stw_node_ids *idle)
{
    const bool *stays = find_staying(layout, start);
    stw_ranking ranking = {0};

    STW_EACH (node, *idle)
        STW_PUSH(layout->arena, ranking, (stw_ranked){stw_rising(stw_value_on(&layout->hosts[*node])), *node});
    stw_rank(layout->arena, &ranking);
    STW_EACH (each, ranking) {
        size_t before = layout->edits.count;

        if (!has_steps_left(layout))
            return;
        if (!lift_all(layout, each->id) || !rehome_loose(layout, stays) || !stw_would_all_be_launched(layout, before))
            stw_undo_edits(layout, before);
    }
}
