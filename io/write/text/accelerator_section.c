#include "io/write/text/accelerator_section.h"

#include "io/write/text/wording.h"

static void show_idle(stw_page *page, const stw_idle_gpus *idle)
{
    static const char *const causes[STW_IDLE_REASON_COUNT] = {
        [STW_OTHER_CONSTRAINT] = "another constraint keeps the pending pods off",
        [STW_NO_CPU_OR_MEMORY] = "their node has too little cpu or memory left",
        [STW_WHOLE_NODE_NEEDED] = "the pending pods need a whole node, or more of one",
        [STW_NO_PENDING_POD] = "no pending pod asks for them",
    };
    bool is_wanted = idle->reason != STW_NO_PENDING_POD;

    stw_row(page, is_wanted ? STW_WARY : STW_PLAIN, "%s %s", stw_digits(page->arena, idle->gpus),
            is_wanted ? "unusable" : "idle");
    stw_cell(page, STW_PLAIN, "%s (%s)", causes[idle->reason],
             stw_some_names(page->arena, &idle->nodes, page->style.verbose ? 0 : 1));
}

static void show_freeable(stw_page *page, const stw_freeable_node *freeable)
{
    stw_names moves = {0};

    STW_EACH (move, freeable->moves)
        STW_PUSH(page->arena, moves, stw_format(page->arena, "%s to %s", move->pod, move->to));
    stw_row(page, STW_GOOD, "%s freed", stw_digits(page->arena, freeable->gpus));
    stw_cell(page, STW_PLAIN, "all of %s, by moving %s", freeable->node,
             stw_some_names(page->arena, &moves, page->style.verbose ? 0 : 2));
}

void stw_show_accelerators(stw_page *page, const stw_accelerators *accelerators)
{
    if (!accelerators || !accelerators->free)
        return;
    stw_heading(page, STW_STRONG, "%s of %s free before the plan, with %s free",
                stw_digits(page->arena, accelerators->free), stw_counted(page->arena, accelerators->total, "GPU"),
                stw_counted(page->arena, accelerators->free_nodes, "whole node"));
    STW_EACH (idle, accelerators->unusable)
        show_idle(page, idle);
    STW_EACH (freeable, accelerators->freeable)
        show_freeable(page, freeable);
}
