#include "io/write/text/plan_outcome.h"

#include <math.h>

#include "io/write/text/scheduling_sections.h"
#include "io/write/text/wording.h"

/* ", 3 <what>", or nothing for none. */
static const char *also(stw_page *page, size_t count, const char *what)
{
    return count ? stw_format(page->arena, ", %s %s", stw_digits(page->arena, count), what) : "";
}

/* Growth is no part of a saving, so the two stand apart. */
static void show_cost(stw_page *page, const stw_overview *overview)
{
    const stw_summary *summary = &overview->plan->summary;
    double saving = summary->cost_before + overview->growth_cost - summary->cost_after;
    const char *by_growth = "", *by_removals = "";

    stw_row(page, STW_PLAIN, "Cost");
    if (isnan(saving) || !overview->has_prices) {
        stw_cell(page, STW_FAINT, "unknown without a price for each group (--prices)");
        return;
    }
    if (overview->growth_cost > 0)
        by_growth = stw_format(page->arena, "; growth adds %s", stw_money(page->arena, overview->growth_cost));
    if (saving > 1e-9)
        by_removals = stw_format(page->arena, "; removals save %s (%lld%%)", stw_money(page->arena, saving),
                                 llround(100 * fmin(saving / summary->cost_before, 1)));
    stw_cell(page, STW_STRONG, "%s -> %s%s%s", stw_money(page->arena, summary->cost_before),
             stw_money(page->arena, summary->cost_after), by_removals, by_growth);
    if (page->style.verbose && summary->cost_floor > 0)
        stw_detail(page, STW_FAINT, "no plan for these pods can cost less than %s, and none may come near that",
                   stw_money(page->arena, summary->cost_floor));
}

static const char *steps_words(stw_arena *arena, size_t added, size_t removed)
{
    if (added && removed)
        return stw_format(arena, "add %s and remove %s", stw_counted(arena, added, "node"), stw_digits(arena, removed));
    if (added || removed)
        return stw_format(arena, "%s %s", added ? "add" : "remove", stw_counted(arena, added + removed, "node"));
    return "no node to add or remove";
}

static void show_verdict(stw_page *page, const stw_plan *plan, size_t added)
{
    const char *steps = steps_words(page->arena, added, plan->scale_down.count);
    size_t stuck = plan->unschedulable.count;

    if (stuck)
        stw_heading(page, STW_BAD, "%s no node; %s",
                    stuck == 1 ? "1 pod gets" : stw_format(page->arena, "%s pods get", stw_digits(page->arena, stuck)),
                    steps);
    else if (stw_strands_a_pod(&plan->rehearsal))
        stw_heading(page, STW_BAD, "A pod may be left with no node; %s", steps);
    else
        stw_heading(page, STW_GOOD, "%s; %s",
                    plan->placements.count ? "Every pending pod gets a node" : "No pod waits for a node", steps);
}

void stw_show_plan_outcome(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;
    size_t upcoming = 0, evicted = 0;

    STW_EACH (node, plan->new_nodes)
        upcoming += node->upcoming;
    STW_EACH (eviction, plan->evictions)
        evicted += eviction->at <= plan->now;
    show_verdict(page, plan, plan->new_nodes.count - upcoming);
    stw_row(page, STW_PLAIN, "Nodes");
    stw_cell(page, STW_STRONG, "%s -> %s%s%s%s%s", stw_digits(page->arena, plan->summary.nodes),
             stw_digits(page->arena,
                        plan->summary.nodes + plan->new_nodes.count - plan->starting_nodes - plan->scale_down.count),
             also(page, plan->new_nodes.count - upcoming, "added"),
             also(page, upcoming - plan->starting_nodes, "on the way"), also(page, plan->starting_nodes, "starting"),
             also(page, plan->scale_down.count, "removed"));
    show_cost(page, overview);
    stw_row(page, STW_PLAIN, "Pods");
    stw_cell(page, STW_STRONG, "%s in all%s%s%s%s%s", stw_digits(page->arena, plan->summary.pods),
             also(page, plan->summary.pending_pods, "pending"), also(page, evicted, "evicted"),
             also(page, plan->placements.count, "placed"), also(page, plan->unschedulable.count, "stuck"),
             also(page, overview->moves, "moved"));
    STW_EACH (finding, plan->autoscalers) {
        stw_row(page, STW_PLAIN, "%s", finding == plan->autoscalers.items ? "Found" : "");
        stw_cell(page, STW_PLAIN, "%s", *finding);
    }
    if (overview->karpenters && overview->karpenters < plan->summary.nodes) {
        stw_row(page, STW_PLAIN, "Rules");
        stw_cell(page, STW_PLAIN, "%s", stw_whose_rules(page->arena, overview));
    }
    stw_row(page, STW_PLAIN, "Check");
    stw_cell(page, stw_assurance_tone(plan), "%s", stw_assurance(page->arena, overview));
}
