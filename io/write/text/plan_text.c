#include <inttypes.h>

#include "io/write/text/accelerator_section.h"
#include "io/write/text/kept_sections.h"
#include "io/write/text/node_sections.h"
#include "io/write/text/plan_outcome.h"
#include "io/write/text/scheduling_sections.h"
#include "io/write/text/text.h"
#include "io/write/text/wording.h"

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
        stw_cell(page, STW_GOOD, "%s", milestone->nodes ? stw_money(page->arena, milestone->saving) : "");
    }
}

/* Null unless its claims are what stops it. */
static const char *claim_remedy(stw_arena *arena, const stw_stuck *stuck, const char *cause)
{
    if (!stuck->claims.count || !(strstr(cause, "olume") || strstr(cause, "storage") || strstr(cause, "pvc")) ||
        strstr(cause, "ephemeral-storage"))
        return NULL;
    if (stuck->unbound_claims.count)
        return stw_format(arena, "%s the claim %s", strstr(cause, "not found") ? "create" : "get a volume bound to",
                          stw_some_names(arena, &stuck->unbound_claims, 0));
    return stw_format(arena, "make room on a node that can use the claim %s, or give the pod another",
                      stw_some_names(arena, &stuck->claims, 0));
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
    stw_name_section(page, "stuck");
    STW_EACH (stuck, overview->stuck) {
        const char *groups = stw_group_refusals(page->arena, &worded, stuck->why, verbose);
        const char *remedy = claim_remedy(page->arena, stuck, *groups ? groups : stuck->why->diagnosis.message);
        bool is_bare = strcmp(stuck->workload->kind, "Pod") == 0;

        stw_row(page, STW_STRONG, "%s %s", stuck->workload->kind, stuck->workload->key);
        if (!is_bare)
            stw_cell(page, STW_PLAIN, "%s", stw_some_names(page->arena, &stuck->pods, verbose ? 0 : 1));
        if (verbose || !*groups)
            stw_detail(page, STW_PLAIN, "%s", stuck->why->diagnosis.message);
        if (*groups)
            stw_detail(page, STW_PLAIN, "on a new node: %s", groups);
        if (remedy)
            stw_detail(page, STW_FAINT, "fix: %s", remedy);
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
    stw_name_section(page, "evictions");
    STW_EACH (eviction, evictions) {
        stw_row(page, STW_PLAIN, "%s", eviction->pod);
        stw_cell(page, STW_PLAIN, "%s", eviction->at <= plan->now ? "now" : stw_format_time(eviction->at).text);
        stw_cell(page, STW_FAINT, "%s", eviction->taint);
        stw_cell(page, STW_FAINT, "%s", page->style.verbose ? eviction->node : "");
        stw_attach_node(page, eviction->node);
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

    stw_show_plan_outcome(page, overview);
    show_short_gangs(page, plan);
    show_stuck_pods(page, overview);
    stw_show_groups(page, overview);
    stw_show_launches(page, overview);
    stw_show_stages(page, plan);
    show_milestones(page, overview);
    show_waiting(page, plan);
    stw_show_accelerators(page, plan->accelerators);
    stw_show_blockers(page, overview);
    stw_show_kept_nodes(page, overview);
    show_repairs(page, plan);
    show_evictions(page, plan);
    stw_show_preemptions(page, &plan->preemptions);
    stw_show_new_nodes(page, plan);
    show_placements(page, plan);
    stw_show_removals(page, overview);
    stw_show_cautions(page, plan);
}
