#include "io/write/text/scheduling_sections.h"

#include <inttypes.h>

#include "io/write/text/wording.h"

stw_tone stw_assurance_tone(const stw_plan *plan)
{
    if (!plan->rehearsal.runs)
        return STW_PLAIN;
    return stw_strands_a_pod(&plan->rehearsal) ? STW_BAD : STW_GOOD;
}

void stw_show_preemptions(stw_page *page, const stw_preemptions *preemptions)
{
    if (!preemptions->count)
        return;
    stw_heading(page, STW_WARY, "%s", stw_counted(page->arena, preemptions->count, "preemption"));
    stw_name_section(page, "preemptions");
    STW_EACH (preemption, *preemptions) {
        stw_row(page, STW_PLAIN, "%s", preemption->pod);
        stw_cell(page, STW_PLAIN, "on %s", preemption->node);
        stw_cell(page, STW_PLAIN, "evicts %s",
                 stw_some_names(page->arena, &preemption->victims, page->style.verbose ? 0 : 2));
    }
}

void stw_show_stages(stw_page *page, const stw_plan *plan)
{
    const size_t widest_cell = 100;
    stw_stages stages = stw_stage_words(page->arena, plan);

    if (!stages.count)
        return;
    stw_heading(page, STW_WARY, "Add the nodes in stages, and let the scheduler place what it can after each");
    stw_name_section(page, "stages");
    STW_EACH (stage, stages) {
        stw_row(page, STW_STRONG, "Stage %d", stage->number);
        if (strlen(stage->additions) <= widest_cell)
            stw_cell(page, STW_PLAIN, "%s", stage->additions);
        else
            stw_detail(page, STW_PLAIN, "%s", stage->additions);
    }
}

static const char *contest_headline(stw_arena *arena, const stw_contest *contest)
{
    stw_str winner = contest->best.items[0].node;

    if (contest->scored == 1)
        return stw_format(arena, "%s is the only node that takes it", winner);
    if (contest->tied > 1)
        return stw_format(arena, "%s is one of %s that tie for the best score, of %s scored; any of them may win",
                          winner, stw_counted(arena, contest->tied, "node"), stw_digits(arena, contest->scored));
    return stw_format(arena, "%s has the best score of %s", winner, stw_counted(arena, contest->scored, "node"));
}

/* A score that differs from the winner's says by how much, since only differences decide. */
static void show_beside_winner(stw_page *page, int32_t score, int32_t winners)
{
    if (score == winners)
        stw_cell(page, STW_PLAIN, "%" PRId32, score);
    else
        stw_cell(page, score < winners ? STW_BAD : STW_GOOD, "(%+" PRId32 ") %" PRId32, score - winners, score);
}

static void show_plugins(stw_page *page, const stw_node_scores *best)
{
    stw_heading(page, STW_STRONG, "Their scores, by plugin");
    stw_columns(page, "plugin|>first|>second|>third");
    for (stw_scorer_id scorer = 0; scorer < STW_SCORER_COUNT; scorer++) {
        stw_row(page, STW_PLAIN, "%s", stw_scorer_name(scorer));
        STW_EACH (score, *best)
            show_beside_winner(page, score->by_plugin[scorer], best->items[0].by_plugin[scorer]);
    }
}

void stw_show_contest(stw_page *page, const stw_contest *contest)
{
    static const char *const places[] = {"first", "second", "third"};

    if (!contest || !contest->best.count)
        return;

    stw_node_scores best = contest->best;

    best.count = STW_MIN(best.count, STW_COUNT_OF(places));
    stw_heading(page, STW_STRONG, "%s", contest_headline(page->arena, contest));
    if (best.count == 1)
        return;
    stw_columns(page, "||>");
    for (size_t index = 0; index < best.count; index++) {
        stw_row(page, STW_FAINT, "%s", places[index]);
        stw_cell(page, STW_PLAIN, "%s", best.items[index].node);
        show_beside_winner(page, best.items[index].total, best.items[0].total);
    }
    show_plugins(page, &best);
}
