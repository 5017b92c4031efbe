#include "io/write/text/kept_sections.h"
#include "io/write/text/node_sections.h"
#include "io/write/text/scheduling_sections.h"
#include "io/write/text/text.h"
#include "io/write/text/wording.h"

static void show_new_node_count(stw_page *page, const stw_plan *drain)
{
    size_t upcoming = 0;

    STW_EACH (node, drain->new_nodes)
        upcoming += node->upcoming;

    size_t added = drain->new_nodes.count - upcoming;

    stw_row(page, STW_PLAIN, "%s to add%s", added ? stw_counted(page->arena, added, "node") : "no node",
            upcoming ? stw_format(page->arena, ", and %zu on the way to wait for", upcoming) : "");
}

static void show_outcome(stw_page *page, const stw_overview *overview)
{
    const stw_plan *drain = overview->plan;
    size_t going = drain->scale_down.count, asked = going + drain->unremovable.count;
    const char *rules = stw_whose_rules(page->arena, overview);

    if (drain->each) {
        stw_heading(page, STW_STRONG, "%s of %s can be drained, each judged alone by %s",
                    stw_digits(page->arena, going), stw_counted(page->arena, asked, "node"), rules);
        return;
    }

    bool strands = stw_strands_a_pod(&drain->rehearsal), can = going == asked && !strands;

    stw_heading(page, can ? STW_GOOD : STW_BAD, "%s: %s of %s can be drained, by %s%s", can ? "Yes" : "No",
                stw_digits(page->arena, going), stw_counted(page->arena, asked, "node"), rules,
                strands ? ", but a pod may be stranded" : "");
    if (going)
        stw_row(page, STW_PLAIN, "%s in %s", stw_counted(page->arena, overview->moves, "move"),
                stw_counted(page->arena, (size_t)drain->scale_down.items[going - 1].wave, "wave"));
    if (drain->replace)
        show_new_node_count(page, drain);
}

static void show_seats(stw_page *page, const stw_seats *seats)
{
    size_t unseated = 0;

    STW_EACH (seat, *seats)
        unseated += !seat->node;
    stw_row(page, STW_PLAIN, "after the what-if, the scheduler first seats %s%s",
            stw_counted(page->arena, seats->count - unseated, "pod"),
            unseated ? stw_format(page->arena, ", and leaves %zu with no node", unseated) : "");
}

void stw_show_drain(stw_page *page, const stw_overview *overview)
{
    show_outcome(page, overview);
    if (overview->plan->scale_down.count)
        stw_row(page, stw_assurance_tone(overview->plan), "%s", stw_assurance(page->arena, overview));
    STW_EACH (finding, overview->plan->autoscalers)
        stw_row(page, STW_FAINT, "%s", *finding);
    if (overview->plan->seated.count)
        show_seats(page, &overview->plan->seated);
    stw_show_kept_nodes(page, overview);
    stw_show_blockers(page, overview);
    if (overview->plan->replace)
        stw_show_groups(page, overview);
    stw_show_launches(page, overview);
    stw_show_stages(page, overview->plan);
    stw_show_preemptions(page, &overview->plan->preemptions);
    stw_show_new_nodes(page, overview->plan);
    stw_show_removals(page, overview);
    stw_show_cautions(page, overview->plan);
}
