#include "planners/savings/savings.h"

#include <math.h>

#include "planners/savings/ladder.h"
#include "planners/scene/scene.h"
#include "planners/what_if/budgets.h"
#include "planners/what_if/requests.h"

/* Nodes in no group cost nothing in a plan, which is no price. */
static double cost_of(const stw_plan *plan)
{
    return plan->scene->groups.offerings.count ? plan->summary.cost_before : NAN;
}

static void start_with_growth(stw_ladder *ladder, const stw_state *state, const stw_policy *policy)
{
    stw_savings *savings = ladder->savings;
    stw_alternative *alternative = stw_start_alternative(ladder->arena, state, policy);

    alternative->policy.scale_down_enabled = alternative->policy.consolidate = false;
    stw_plan_alternative(alternative);
    stw_build_on(ladder, alternative);
    ladder->reached = alternative->footprint;
    savings->nodes = alternative->plan->summary.nodes;
    savings->cost = cost_of(alternative->plan);
    savings->stuck_pods = alternative->plan->unschedulable.count;
    savings->pending_pods = alternative->plan->placements.count + savings->stuck_pods;
    savings->growth = stw_saving_between(&alternative->footprint, &(stw_footprint){0});
}

/* The later levers need these flags even where they save nothing by themselves. But they must not get the credit for a
 * saving that was refused. */
static void try_flags(stw_ladder *ladder, stw_alternative *alternative, stw_saving_row row, const char *what)
{
    stw_plan_alternative(alternative);
    if (stw_climb(ladder, alternative, row, what))
        return;
    if (stw_is_cheaper(&alternative->footprint, &ladder->reached))
        stw_end_alternative(alternative);
    else
        stw_build_on(ladder, alternative);
}

static void scale_down(stw_ladder *ladder, bool is_enabled)
{
    stw_alternative *alternative = stw_fork_alternative(ladder->arena, ladder->top);

    alternative->policy.scale_down_enabled = true;
    if (!is_enabled)
        STW_PUSH(alternative->arena, alternative->flags, "--scale-down-enabled=true");
    try_flags(ladder, alternative,
              (stw_saving_row){STW_SCALE_DOWN, .change = is_enabled
                                                             ? "remove the nodes that the autoscaler's rules let go"
                                                             : "turn scale-down on"},
              "scale-down");
}

static void consolidate(stw_ladder *ladder)
{
    stw_alternative *alternative = stw_fork_alternative(ladder->arena, ladder->top);

    alternative->policy.consolidate = true;
    STW_PUSH(alternative->arena, alternative->flags, "--consolidate");
    try_flags(ladder, alternative,
              (stw_saving_row){
                  STW_CONSOLIDATE,
                  .change = "drain nodes above the utilization threshold too, and replace nodes by cheaper ones"},
              "consolidation");
}

static stw_saving_row describe_requests(stw_arena *arena, const stw_texts *requests, const stw_resized *resized)
{
    const stw_workload_name *first = resized->workloads.items;
    stw_saving_row row = {STW_RIGHT_SIZE,
                          resized->workloads.count == 1 ? stw_format(arena, "%s %s", first->kind, first->key)
                                                        : stw_format(arena, "%zu workloads", resized->workloads.count),
                          .resized = (int64_t)resized->running_pods};

    STW_EACH (text, *requests)
        row.change =
            stw_format(arena, "%s%s", row.change ? stw_format(arena, "%s, and ", row.change) : "set the requests to ",
                       strcmp(*text, STW_RECOMMENDED) == 0 ? "what the VerticalPodAutoscalers recommend"
                       : requests->count == 1              ? strchr(*text, '=') + 1
                                                           : *text);
    return row;
}

static void right_size(stw_ladder *ladder, stw_texts requests)
{
    if (!requests.count && !stw_state_count(&ladder->top->state, STW_VERTICAL_SCALERS)) {
        stw_add_note(
            ladder,
            "other requests were not tried: the input has no VerticalPodAutoscaler, and --requests was not given");
        return;
    }
    if (!requests.count)
        STW_PUSH(ladder->arena, requests, STW_RECOMMENDED);

    stw_alternative *alternative = stw_fork_alternative(ladder->arena, ladder->top);
    stw_api_server server = stw_server_of(alternative);
    stw_head_counts heads = stw_count_heads(&server);
    stw_resized resized = stw_change_requests(&server, &requests);

    stw_rework_budgets(&server, &heads);
    stw_keep_warnings(ladder, &alternative->warnings);
    if (!resized.workloads.count) {
        stw_add_note(ladder, "no pod would get other requests");
        return;
    }
    STW_EACH (text, requests)
        STW_PUSH(alternative->arena, alternative->flags, stw_format(alternative->arena, "--requests=%s", *text));
    stw_plan_alternative(alternative);
    stw_climb(ladder, alternative, describe_requests(ladder->arena, &requests, &resized), "the other requests");
}

stw_savings *stw_make_savings(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                              const stw_texts *requests)
{
    stw_ladder ladder = {arena, .savings = STW_NEW(arena, stw_savings, 1)};

    *ladder.savings = (stw_savings){.now = policy->now, .by_scheduler = policy->placement == STW_SCHEDULER_PLACEMENT};
    start_with_growth(&ladder, state, policy);
    scale_down(&ladder, policy->scale_down_enabled);
    consolidate(&ladder);
    stw_lift_blockers(&ladder);
    stw_try_other_types(&ladder);
    right_size(&ladder, requests->count ? *requests : (stw_texts){0});
    return ladder.savings;
}
