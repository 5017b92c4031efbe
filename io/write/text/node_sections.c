#include "io/write/text/node_sections.h"

#include <inttypes.h>

#include "io/write/text/wording.h"

static int most_changed_first(const void *one, const void *other)
{
    const stw_group_view *first = one, *second = other;
    int order = STW_ORDER(second->added + second->removed, first->added + first->removed);

    order = order ? order : STW_ORDER(second->size, first->size);
    return order ? order : stw_compare_text(first->name, second->name);
}

static void show_change(stw_page *page, stw_tone tone, const char *sign, int64_t count)
{
    stw_cell(page, tone, "%s%s", count ? sign : "", count ? stw_digits(page->arena, (size_t)count) : "");
}

static void show_use(stw_page *page, stw_use use)
{
    stw_cell(page, STW_PLAIN, "%s",
             use.allocatable > 0 ? stw_format(page->arena, "%s/%s", stw_rounded(page->arena, use.requested),
                                              stw_rounded(page->arena, use.allocatable))
                                 : "");
}

/* With no node there is no cost to give. */
static void show_cost(stw_page *page, int64_t nodes, double cost)
{
    stw_cell(page, STW_PLAIN, "%s", nodes ? stw_money(page->arena, cost) : "");
}

void stw_show_groups(stw_page *page, const stw_overview *overview)
{
    STW_LIST(stw_group_view) groups = {0};

    STW_EACH (group, overview->groups)
        if (!overview->plan->is_drain || group->added || group->removed)
            STW_PUSH(page->arena, groups, *group);
    if (!groups.count)
        return;
    STW_SORT(groups, most_changed_first);
    stw_heading(page, STW_STRONG, "Groups, with what is requested of their allocatable");
    stw_name_section(page, "groups");
    stw_columns(page, "group|>cores|>GiB|>nodes|>add|>remove|>after|>cost|>after");
    STW_EACH (group, groups) {
        int64_t after = STW_MAX(group->size + group->added - group->removed, 0);

        stw_row(page, STW_PLAIN, "%s%s", group->is_node_pool ? "NodePool " : "", group->name);
        show_use(page, group->cores);
        show_use(page, group->gib);
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, (size_t)group->size));
        show_change(page, STW_WARY, "+", group->added);
        show_change(page, STW_GOOD, "-", group->removed);
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, (size_t)after));
        show_cost(page, group->size, group->cost_before);
        show_cost(page, after, group->cost_after);
    }
}

void stw_show_launches(stw_page *page, const stw_overview *overview)
{
    if (!overview->launches.count)
        return;
    stw_heading(page, STW_STRONG, "What the NodePools launch");
    stw_columns(page, "pool|>nodes|offering|>cost");
    STW_EACH (launch, overview->launches) {
        stw_row(page, STW_PLAIN, "%s", launch->first->group);
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, launch->count));
        stw_cell(page, STW_PLAIN, "%s", stw_variety_words(page->arena, launch->first->variety));
        stw_cell(page, STW_PLAIN, "%s", stw_money(page->arena, launch->first->price * (double)launch->count));
    }
}

static void show_each_removal(stw_page *page, const stw_plan *plan)
{
    stw_columns(page, "node|group|>wave|>moves");
    STW_EACH (removal, plan->scale_down) {
        stw_row(page, STW_PLAIN, "%s", removal->node);
        stw_cell(page, STW_PLAIN, "%s", removal->group ? removal->group : "");
        stw_cell(page, STW_PLAIN, "%s", plan->each ? "" : stw_digits(page->arena, (size_t)removal->wave));
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, removal->moves.count));
        if (!page->style.verbose)
            continue;
        STW_EACH (move, removal->moves)
            stw_detail(page, STW_PLAIN, "%s -> %s", move->pod, move->to);
        STW_EACH (pod, removal->daemon_pods)
            stw_detail(page, STW_FAINT, "%s goes with the node", *pod);
    }
}

static void show_waves(stw_page *page, const stw_plan *plan)
{
    const stw_removal *removals = plan->scale_down.items;

    stw_columns(page, ">wave|>nodes|>moves|");
    for (size_t next = 0; next < plan->scale_down.count;) {
        int64_t wave = removals[next].wave;
        stw_names nodes = {0};
        size_t moves = 0;

        for (; next < plan->scale_down.count && removals[next].wave == wave; next++) {
            STW_PUSH(page->arena, nodes, removals[next].node);
            moves += removals[next].moves.count;
        }
        stw_row(page, STW_PLAIN, "%" PRId64, wave);
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, nodes.count));
        stw_cell(page, STW_PLAIN, "%s", stw_digits(page->arena, moves));
        stw_cell(page, STW_PLAIN, "%s", stw_some_names(page->arena, &nodes, 2));
        stw_attach_nodes(page, nodes);
    }
}

void stw_show_removals(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;
    const size_t few = 8;

    if (!plan->scale_down.count)
        return;
    stw_heading(page, STW_GOOD, "%s %s", stw_counted(page->arena, plan->scale_down.count, "node"),
                plan->is_drain ? "can go" : "to remove");
    stw_name_section(page, "removals");
    if (page->style.verbose || plan->each || plan->scale_down.count <= few)
        show_each_removal(page, plan);
    else
        show_waves(page, plan);
}

void stw_show_cautions(stw_page *page, const stw_plan *plan)
{
    size_t count = 0;

    STW_EACH (removal, plan->scale_down)
        count += removal->cautions.count > 0;
    if (!count)
        return;
    stw_heading(page, STW_WARY, "%s may still stall", stw_counted(page->arena, count, "drain"));
    stw_name_section(page, "cautions");
    STW_EACH (removal, plan->scale_down)
        STW_EACH (caution, removal->cautions)
            stw_row(page, STW_PLAIN, "%s: %s", removal->node, *caution);
}

void stw_show_new_nodes(stw_page *page, const stw_plan *plan)
{
    if (!page->style.verbose || !plan->new_nodes.count)
        return;
    stw_heading(page, STW_STRONG, "%s", stw_counted(page->arena, plan->new_nodes.count, "new node"));
    STW_EACH (node, plan->new_nodes) {
        stw_row(page, STW_PLAIN, "%s", node->name);
        stw_cell(page, STW_PLAIN, "%s", node->group);
        stw_cell(page, STW_PLAIN, "%s", node->variety ? stw_variety_words(page->arena, node->variety) : "");
        stw_cell(page, STW_PLAIN, "%s", node->stage > 1 ? stw_format(page->arena, "in stage %d", node->stage) : "");
        stw_cell(page, STW_FAINT, "%s", node->upcoming ? "on its way already" : "");
    }
}
