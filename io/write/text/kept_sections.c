#include "io/write/text/kept_sections.h"

#include "io/write/text/blocker_words.h"
#include "io/write/text/wording.h"

enum {
    FEW_NODES = 5
};

void stw_show_blockers(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    if (!plan->blockers.list.count)
        return;
    stw_heading(page, STW_WARY, "%s%s", stw_blockers_headline(page->arena, &plan->blockers),
                plan->is_drain ? "" : " (stowage savings lifts them in turn)");
    stw_name_section(page, "blockers");
    stw_columns(page, "|>||");
    STW_EACH (blocker, plan->blockers.list) {
        stw_row(page, STW_STRONG, "%s %s", blocker->subject.kind, blocker->subject.key);
        stw_cell(page, STW_PLAIN, "%s", stw_counted(page->arena, blocker->nodes.count, "node"));
        stw_cell(page, blocker->saving && !stw_is_nothing(blocker->saving) ? STW_GOOD : STW_FAINT, "%s",
                 plan->is_drain ? "" : stw_blocker_worth(page->arena, blocker));
        stw_cell(page, STW_PLAIN, "%s", stw_blocker_cause(page->arena, blocker));
        stw_detail(page, STW_FAINT, "fix: %s", stw_blocker_remedy(page->arena, blocker, overview->kubectl_rules));
        stw_attach_nodes(page, blocker->nodes);
        if (page->style.verbose)
            stw_detail(page, STW_PLAIN, "on %s", stw_some_names(page->arena, &blocker->nodes, 0));
    }
}

/* Cluster Autoscaler's name for the cause, where it has one. */
static const char *reason_name(const stw_node_view *node)
{
    stw_node_reason reason = node->homeless ? STW_NO_PLACE_TO_MOVE_PODS : node->stay->reason;

    return reason != STW_OTHER_REASON && node->why == stw_reason_words(reason) ? stw_node_reason_name(reason) : "";
}

static void show_each_node(stw_page *page, const stw_overview *overview)
{
    STW_EACH (node, overview->nodes) {
        if (!node->stay)
            continue;
        stw_row(page, STW_STRONG, "%s", node->name);
        stw_cell(page, STW_PLAIN, "%s", node->why);
        stw_cell(page, STW_FAINT, "%s", reason_name(node));
        stw_detail(page, STW_PLAIN, "%s", stw_stay_particulars(page->arena, node));
    }
}

typedef struct {
    STW_LIST(const stw_node_view *) nodes;
    stw_names names;
} cause;

static int commonest_first(const void *one, const void *other)
{
    const cause *first = one, *second = other;
    int order = STW_ORDER(second->nodes.count, first->nodes.count);

    order = order ? order : STW_ORDER(first->nodes.items[0]->stay->reason, second->nodes.items[0]->stay->reason);
    return order ? order : stw_compare_text(first->names.items[0], second->names.items[0]);
}

/* Unless it lists each node, only the first whose pod has no place, which no other section names. */
static void show_cause(stw_page *page, const cause *each, bool lists_each)
{
    const stw_node_view *first = each->nodes.items[0];

    stw_row(page, STW_PLAIN, "%s", stw_digits(page->arena, each->nodes.count));
    stw_cell(page, STW_PLAIN, "%s", first->why);
    stw_cell(page, STW_FAINT, "%s", reason_name(first));
    stw_cell(page, STW_FAINT, "%s", page->style.verbose ? "" : stw_some_names(page->arena, &each->names, 1));
    stw_attach_nodes(page, each->names);
    for (size_t index = 0; index < (lists_each ? each->nodes.count : first->homeless != NULL); index++) {
        const char *more = stw_stay_particulars(page->arena, each->nodes.items[index]);

        stw_detail(page, STW_PLAIN, "%s%s%s", each->names.items[index], *more ? ": " : "", more);
    }
}

static void show_causes(stw_page *page, const stw_overview *overview)
{
    STW_LIST(cause) causes = {0};
    stw_map positions = {0};

    STW_EACH (node, overview->nodes) {
        if (!node->stay)
            continue;

        size_t *position = &STW_MAP_AT(page->arena, &positions, node->why, 0)->number;

        if (!*position || !causes.count) {
            STW_PUSH(page->arena, causes, (cause){0});
            *position = causes.count;
        }
        STW_PUSH(page->arena, causes.items[*position - 1].nodes, node);
        STW_PUSH(page->arena, causes.items[*position - 1].names, node->name);
    }
    STW_SORT(causes, commonest_first);
    stw_columns(page, ">");
    STW_EACH (each, causes)
        show_cause(page, each, page->style.verbose || (page->style.is_for_html && overview->plan->is_drain));
}

void stw_show_kept_nodes(stw_page *page, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    if (!plan->unremovable.count)
        return;
    stw_heading(page, plan->is_drain ? STW_BAD : STW_STRONG, "%s %s",
                stw_counted(page->arena, plan->unremovable.count, "node"), plan->is_drain ? "cannot go" : "kept");
    stw_name_section(page, "kept");
    (plan->is_drain && plan->unremovable.count <= FEW_NODES ? show_each_node : show_causes)(page, overview);
}
