#include <inttypes.h>
#include <math.h>

#include "io/write/text/accelerator_section.h"
#include "io/write/text/node_sections.h"
#include "io/write/text/scheduling_sections.h"
#include "io/write/text/text.h"
#include "io/write/text/wording.h"

/* ", 3 <what>", or nothing for none. */
static const char *also(stw_page *page, size_t count, const char *what)
{
    return count ? stw_format(page->arena, ", %s %s", stw_digits(page->arena, count), what) : "";
}

static void show_cost(stw_page *page, const stw_summary *summary)
{
    double change = summary->cost_after - summary->cost_before;
    const char *percent = "", *floor = "";

    stw_row(page, STW_PLAIN, "Cost");
    if (isnan(change)) {
        stw_cell(page, STW_FAINT, "unknown without a price for each group (--prices)");
        return;
    }
    if (summary->cost_before >= 0.01)
        percent = stw_format(page->arena, " (%+lld%%)", llround(100 * change / summary->cost_before));
    if (summary->cost_floor > 0)
        floor =
            stw_format(page->arena, "; the floor for these pods is %s", stw_money(page->arena, summary->cost_floor));
    stw_cell(page, STW_STRONG, "%s -> %s%s%s", stw_money(page->arena, summary->cost_before),
             stw_money(page->arena, summary->cost_after), percent, floor);
}

static void show_outcome(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;
    size_t upcoming = 0, evicted = 0;

    STW_EACH (node, plan->new_nodes)
        upcoming += node->upcoming;
    STW_EACH (eviction, plan->evictions)
        evicted += eviction->at <= plan->now;
    stw_heading(page, STW_STRONG, "Plan at %s", stw_format_time(plan->now).text);
    stw_row(page, STW_PLAIN, "Nodes");
    stw_cell(page, STW_STRONG, "%s -> %s%s%s%s%s", stw_digits(page->arena, plan->summary.nodes),
             stw_digits(page->arena,
                        plan->summary.nodes + plan->new_nodes.count - plan->starting_nodes - plan->scale_down.count),
             also(page, plan->new_nodes.count - upcoming, "added"),
             also(page, upcoming - plan->starting_nodes, "on the way"), also(page, plan->starting_nodes, "starting"),
             also(page, plan->scale_down.count, "removed"));
    show_cost(page, &plan->summary);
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

static void show_milestones(stw_page *page, const stw_overview *overview)
{
    static const char *const shares[STW_MILESTONE_COUNT] = {"the first tenth", "the first half", "all"};

    if (!overview->consolidates || !overview->moves)
        return;
    stw_heading(page, STW_STRONG, "What the moves save, best first (--max-moves N plans for fewer)");
    stw_columns(page, "|>moves|>nodes removed|>net saving");
    for (size_t index = 0; index < STW_MILESTONE_COUNT; index++) {
        const stw_milestone *milestone = &overview->milestones[index];

        stw_row(page, STW_PLAIN, "%s", shares[index]);
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, milestone->moves));
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, milestone->nodes));
        stw_cell(page, STW_GOOD, "%s", stw_money(page->arena, milestone->saving));
    }
}

/* In short, why new nodes would not help says more than why the present ones refuse. */
static void show_stuck_pods(stw_page *page, const stw_overview *overview)
{
    bool verbose = page->style.verbose;
    stw_map worded = {0};

    if (!overview->stuck.count)
        return;
    stw_heading(page, STW_BAD, "%s stuck (stowage explain pod/NAMESPACE/NAME says more)",
                stw_counted(page->arena, overview->plan->unschedulable.count, "pod"));
    STW_EACH (stuck, overview->stuck) {
        const char *groups = stw_group_refusals(page->arena, &worded, stuck->why, verbose);
        bool is_bare = strcmp(stuck->workload->kind, "Pod") == 0;

        stw_row(page, STW_STRONG, "%s %s", stuck->workload->kind, stuck->workload->key);
        if (!is_bare)
            stw_cell(page, STW_PLAIN, "%s", stw_some_names(page->arena, &stuck->pods, verbose ? 0 : 1));
        if (verbose || !*groups)
            stw_detail(page, STW_PLAIN, "%s", stuck->why->diagnosis.message);
        if (*groups)
            stw_detail(page, STW_PLAIN, "on a new node: %s", groups);
    }
}

static void show_short_gangs(stw_page *page, const stw_plan *plan)
{
    size_t count = 0;

    STW_EACH (gang, plan->gangs)
        count += gang->stop != STW_NOT_STOPPED;
    if (count)
        stw_heading(page, STW_BAD, "%s short: such a gang gets no node", stw_counted(page->arena, count, "gang"));
    STW_EACH (gang, plan->gangs)
        if (gang->stop != STW_NOT_STOPPED)
            stw_row(page, STW_PLAIN, "%s", gang->message);
}

static void show_waiting(stw_page *page, const stw_plan *plan)
{
    size_t pods = 0;

    STW_EACH (queue, plan->waiting)
        pods += queue->pods;
    if (pods)
        stw_heading(page, STW_WARY, "%s waiting in Kueue, and not planned for", stw_counted(page->arena, pods, "pod"));
    STW_EACH (queue, plan->waiting) {
        const char *demand = stw_counted(page->arena, queue->pods, "pod");

        STW_EACH (sum, queue->requests)
            demand = stw_format(page->arena, "%s, %s %s", demand, sum->quantity, sum->resource);
        if (queue->resource_claims)
            demand = stw_format(page->arena, "%s, %s", demand,
                                stw_counted(page->arena, queue->resource_claims, "resource claim"));
        stw_row(page, STW_STRONG, "%s", queue->queue);
        stw_cell(page, STW_PLAIN, "%s", demand);
    }
}

static int soonest_first(const void *one, const void *other)
{
    const stw_eviction *first = one, *second = other;

    return first->at != second->at ? STW_ORDER(first->at, second->at) : stw_compare_text(first->pod, second->pod);
}

static void show_evictions(stw_page *page, const stw_plan *plan)
{
    STW_LIST(stw_eviction) evictions = {0};

    if (!plan->evictions.count)
        return;
    STW_EACH (eviction, plan->evictions)
        STW_PUSH(page->arena, evictions, *eviction);
    STW_SORT(evictions, soonest_first);
    stw_heading(page, STW_WARY, "%s by taints", stw_counted(page->arena, evictions.count, "eviction"));
    STW_EACH (eviction, evictions) {
        stw_row(page, STW_PLAIN, "%s", eviction->pod);
        stw_cell(page, STW_PLAIN, "%s", eviction->at <= plan->now ? "now" : stw_format_time(eviction->at).text);
        stw_cell(page, STW_FAINT, "%s", eviction->taint);
        stw_cell(page, STW_FAINT, "%s", page->style.verbose ? eviction->node : "");
    }
}

static void show_repairs(stw_page *page, const stw_plan *plan)
{
    if (plan->repairs.count)
        stw_heading(page, STW_WARY, "%s", stw_counted(page->arena, plan->repairs.count, "repair"));
    STW_EACH (repair, plan->repairs) {
        stw_row(page, STW_PLAIN, "%s", repair->group);
        if (repair->instance)
            stw_cell(page, STW_PLAIN, "delete instance %s, which never became a node", repair->instance);
        else
            stw_cell(page, STW_PLAIN, "lower the target size by %" PRId64 ", which never came true", -repair->delta);
    }
}

static void show_placements(stw_page *page, const stw_plan *plan)
{
    if (!page->style.verbose || !plan->placements.count)
        return;
    stw_heading(page, STW_STRONG, "%s", stw_counted(page->arena, plan->placements.count, "placement"));
    STW_EACH (placement, plan->placements) {
        stw_row(page, STW_PLAIN, "%s -> %s", placement->pod, placement->node);
        if (placement->volumes)
            STW_EACH (binding, *placement->volumes)
                stw_detail(page, STW_PLAIN, "claim %s gets %s", binding->claim,
                           binding->volume ? binding->volume : "a new volume");
    }
}

void stw_show_plan(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    show_outcome(page, overview);
    stw_show_groups(page, overview);
    stw_show_launches(page, overview);
    stw_show_stages(page, plan);
    show_milestones(page, overview);
    show_short_gangs(page, plan);
    show_stuck_pods(page, overview);
    show_waiting(page, plan);
    stw_show_accelerators(page, plan->accelerators);
    stw_show_blockers(page, overview);
    stw_show_kept_nodes(page, plan);
    show_repairs(page, plan);
    show_evictions(page, plan);
    stw_show_preemptions(page, &plan->preemptions);
    stw_show_new_nodes(page, plan);
    show_placements(page, plan);
    stw_show_removals(page, overview);
    stw_show_cautions(page, plan);
}
