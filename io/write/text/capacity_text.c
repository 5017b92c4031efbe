#include "io/write/text/text.h"
#include "io/write/text/wording.h"

static int most_copies_first(const void *one, const void *other)
{
    const stw_node_copies *first = one, *second = other;
    int order = STW_ORDER(second->copies, first->copies);

    return order ? order : stw_compare_text(first->node, second->node);
}

void stw_show_capacity(stw_page *page, const stw_capacity *capacity)
{
    size_t count = capacity->nodes.count;
    stw_node_copies *nodes = STW_COPY(page->arena, capacity->nodes.items, count);

    stw_heading(page, capacity->copies ? STW_GOOD : STW_BAD, "Room for %s of %s %s",
                stw_counted(page->arena, capacity->copies, "more pod"), capacity->of.kind, capacity->of.key);
    stw_show_refusal_details(page, "What stops the next", capacity->next);
    if (!count)
        return;
    stw_sort(nodes, count, sizeof *nodes, most_copies_first);
    stw_heading(page, STW_STRONG, "On %s", stw_counted(page->arena, count, "node"));
    stw_columns(page, ">");
    for (size_t index = 0; index < count; index++) {
        stw_row(page, STW_PLAIN, "%s", stw_digits(page->arena, nodes[index].copies));
        stw_cell(page, STW_PLAIN, "%s", nodes[index].node);
    }
}
