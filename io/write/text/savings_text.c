#include <math.h>

#include "io/write/text/text.h"
#include "io/write/text/wording.h"

/* "4 nodes, 20 cores and 62 GiB" */
static const char *size_words(stw_arena *arena, const stw_saving *saving)
{
    return stw_format(arena, "%s node%s, %s cores and %s GiB", stw_signed_digits(arena, saving->nodes),
                      saving->nodes == 1 ? "" : "s", stw_rounded(arena, saving->cores),
                      stw_rounded(arena, saving->gib));
}

static void show_verdict(stw_page *page, const stw_savings *savings, const stw_saving *total)
{
    stw_arena *arena = page->arena;
    double bill = savings->cost + savings->growth.per_hour;

    if (!savings->rows.count)
        stw_heading(page, STW_STRONG, "No saving was found");
    else if (isnan(total->per_hour))
        stw_heading(page, STW_GOOD, "You can do without %s", size_words(arena, total));
    else if (!(bill > 0))
        stw_heading(page, STW_GOOD, "You can save %s a month", stw_monthly_money(arena, total->per_hour));
    else
        stw_heading(page, STW_GOOD, "You can save %s a month, %lld%% of %s%s",
                    stw_monthly_money(arena, total->per_hour), llround(100 * total->per_hour / bill),
                    stw_monthly_money(arena, bill), savings->growth.per_hour > 0 ? " after growth" : "");
}

/* ", for $700 a month", or nothing for an unknown cost. */
static const char *at_cost(stw_arena *arena, double per_hour)
{
    return isnan(per_hour) ? "" : stw_format(arena, ", for %s a month", stw_monthly_money(arena, per_hour));
}

static void show_growth(stw_page *page, const stw_savings *savings)
{
    stw_arena *arena = page->arena;
    const stw_saving *growth = &savings->growth;
    const char *stuck =
        savings->stuck_pods ? stw_format(arena, "; %s of the pods stuck", stw_digits(arena, savings->stuck_pods)) : "";

    if (!growth->nodes && !savings->pending_pods)
        return;
    stw_row(page, STW_PLAIN, "Growth");
    stw_cell(page, growth->nodes ? STW_WARY : STW_PLAIN, "%s add%s %s%s%s",
             stw_counted(arena, savings->pending_pods, "pending pod"), savings->pending_pods == 1 ? "s" : "",
             growth->nodes ? stw_counted(arena, (size_t)growth->nodes, "node") : "no node",
             growth->nodes ? at_cost(arena, growth->per_hour) : "", stuck);
}

static void show_check(stw_page *page, const stw_savings *savings)
{
    bool strands = false;

    STW_EACH (row, savings->rows)
        strands |= stw_strands_a_pod(&row->rehearsal);
    stw_row(page, STW_PLAIN, "Check");
    if (!savings->by_scheduler)
        stw_cell(page, STW_PLAIN,
                 "each row assumes that its pods land where planned, which kube-scheduler does not promise");
    else if (strands)
        stw_cell(page, STW_BAD, "some rehearsals leave a pod with no node, as they do with growth alone");
    else
        stw_cell(page, STW_GOOD, "each row is a plan, rehearsed under the simulated scheduler with no pod stranded");
}

static void show_figures(stw_page *page, stw_tone tone, const stw_saving_row *row)
{
    stw_cell(page, tone, "%s", stw_monthly_money(page->arena, row->saving.per_hour));
    stw_cell(page, STW_PLAIN, "%s", stw_signed_digits(page->arena, row->saving.nodes));
    stw_cell(page, STW_PLAIN, "%s", stw_rounded(page->arena, row->saving.cores));
    stw_cell(page, STW_PLAIN, "%s", stw_rounded(page->arena, row->saving.gib));
    stw_cell(page, STW_PLAIN, "%s", stw_signed_digits(page->arena, row->saving.moves + row->resized));
}

static void show_rows(stw_page *page, const stw_savings *savings, const stw_saving_row *total)
{
    static const char *const verbs[STW_LEVER_COUNT] = {"Scale down", "Consolidate", "Unblock",
                                                       "Other instance types for", "Right-size"};

    stw_heading(page, STW_STRONG, "What each step saves beyond those above it");
    stw_name_section(page, "levers");
    stw_columns(page, "step|>a month|>nodes|>cores|>GiB|>restarts");
    STW_EACH (row, savings->rows) {
        stw_row(page, STW_STRONG, "%s%s%s", verbs[row->lever], row->subject ? " " : "",
                row->subject ? row->subject : "");
        show_figures(page, STW_GOOD, row);
        stw_detail(page, STW_PLAIN, "%s%s", row->change,
                   stw_is_nothing(&row->saving) ? "; the saving comes with a step below" : "");
        if (page->style.verbose && row->flags.count)
            stw_detail(page, STW_FAINT, "then plan with %s",
                       stw_some_names(page->arena, &(stw_names){row->flags.items, row->flags.count, 0}, 0));
    }
    stw_row(page, STW_STRONG, "In all");
    show_figures(page, STW_STRONG, total);
}

void stw_show_savings(stw_page *page, const stw_savings *savings)
{
    stw_saving_row total = stw_sum_of_rows(savings, STW_LEVER_COUNT);

    show_verdict(page, savings, &total.saving);
    stw_row(page, STW_PLAIN, "Now");
    stw_cell(page, STW_PLAIN, "%s%s", stw_counted(page->arena, savings->nodes, "node"),
             isnan(savings->cost) ? "; the cost is unknown without a price for each group (--prices)"
                                  : at_cost(page->arena, savings->cost));
    show_growth(page, savings);
    if (savings->rows.count) {
        show_check(page, savings);
        show_rows(page, savings, &total);
    }
    if (savings->notes.count)
        stw_heading(page, STW_STRONG, "Not counted");
    STW_EACH (note, savings->notes)
        stw_row(page, STW_PLAIN, "%s", *note);
}
