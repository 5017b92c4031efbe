#include <math.h>

#include "io/write/text/blocker_words.h"
#include "io/write/text/scheduling_sections.h"
#include "io/write/text/text.h"
#include "io/write/text/wording.h"

static int nearest_first(const void *one, const void *other)
{
    const stw_group_refusal_detail *first = one, *second = other;
    int order = STW_ORDER(stw_nearness(second->reason), stw_nearness(first->reason));

    order = order ? order : strcmp(first->reason, second->reason);
    order = order ? order : strcmp(first->detail, second->detail);
    return order ? order : stw_compare_text(first->group, second->group);
}

/* Groups with one reason share a row, which has the particulars of the first. When verbose, only equal ones do. */
static void show_groups(stw_page *page, const stw_refusal_details *refusal_details)
{
    size_t count = refusal_details->groups.count;
    stw_group_refusal_detail *groups = STW_COPY(page->arena, refusal_details->groups.items, count);

    stw_sort(groups, count, sizeof *groups, nearest_first);
    stw_heading(page, STW_BAD, "Why no new node helps");
    for (const stw_group_refusal_detail *first = groups, *next = groups; first < groups + count; first = next) {
        stw_names names = {0};
        bool are_equal = true;

        for (; next < groups + count && strcmp(next->reason, first->reason) == 0; next++) {
            if (page->style.verbose && strcmp(next->detail, first->detail) != 0)
                break;
            are_equal &= strcmp(next->detail, first->detail) == 0;
            STW_PUSH(page->arena, names, next->group);
        }
        stw_row(page, STW_PLAIN, "%s", stw_some_names(page->arena, &names, page->style.verbose ? 0 : 1));
        stw_cell(page, STW_PLAIN, "%s", *first->detail && are_equal ? first->detail : first->reason);
        if (*first->detail && !are_equal)
            stw_detail(page, STW_PLAIN, "%s: %s", first->group, first->detail);
    }
}

void stw_show_refusal_details(stw_page *page, const char *heading, const stw_refusal_details *refusal_details)
{
    stw_heading(page, STW_BAD, "%s", heading);
    stw_columns(page, refusal_details->nodes.count ? ">" : "");
    if (!refusal_details->nodes.count)
        stw_row(page, STW_PLAIN, "%s", refusal_details->message);
    STW_EACH (each, refusal_details->nodes) {
        stw_row(page, STW_PLAIN, "%s", stw_digits(page->arena, each->nodes));
        stw_cell(page, STW_STRONG, "%s", each->reason);
        stw_detail(page, STW_PLAIN, "%s", each->detail);
    }
    if (refusal_details->groups.count)
        show_groups(page, refusal_details);
}

/* To a tenth, so that a node just above its threshold does not seem to be on it. */
static const char *percent(stw_arena *arena, double share)
{
    if (!(share < 1e6))
        return "infinite";

    long long tenths = llround(share * 1000);

    return tenths % 10 ? stw_format(arena, "%lld.%lld%%", tenths / 10, tenths % 10)
                       : stw_format(arena, "%lld%%", tenths / 10);
}

static void show_gang(stw_page *page, const stw_gang_outcome *gang, bool is_unsaid)
{
    stw_row(page, STW_PLAIN, "Gang");
    stw_cell(page, STW_PLAIN, "%s (%s) needs %s: %s running, %s placed", gang->name, stw_gang_source_name(gang->source),
             stw_counted(page->arena, (size_t)gang->minimum, "pod"), stw_digits(page->arena, (size_t)gang->running),
             stw_digits(page->arena, (size_t)gang->placed));
    if (gang->message && is_unsaid)
        stw_detail(page, STW_BAD, "%s", gang->message);
}

static void show_facts(stw_page *page, const stw_explanation *explanation)
{
    const stw_eviction *eviction = explanation->eviction;
    const stw_preemption *preemption = explanation->preemption;

    if (explanation->group) {
        stw_row(page, STW_PLAIN, "Group");
        stw_cell(page, STW_PLAIN, "%s%s", explanation->group,
                 explanation->is_karpenters ? ", a NodePool, under Karpenter's rules" : "");
    }
    if (explanation->resource) {
        stw_row(page, STW_PLAIN, "Utilization");
        stw_cell(page, STW_PLAIN, "%s of its %s; the threshold is %s", percent(page->arena, explanation->utilization),
                 explanation->resource,
                 isnan(explanation->threshold) ? "none" : percent(page->arena, explanation->threshold));
    }
    if (explanation->gang)
        show_gang(page, explanation->gang, !explanation->no_place || explanation->no_place->nodes.count);
    if (eviction) {
        stw_row(page, STW_PLAIN, "Eviction");
        stw_cell(page, STW_WARY, "from %s at %s, by the taint %s", eviction->node, stw_format_time(eviction->at).text,
                 eviction->taint);
    }
    if (preemption) {
        stw_row(page, STW_PLAIN, "Preemption");
        stw_cell(page, STW_WARY, "%s evicts %s from %s", preemption->pod,
                 stw_some_names(page->arena, &preemption->victims, page->style.verbose ? 0 : 3), preemption->node);
    }
}

static void show_obstacle(stw_page *page, const stw_obstacle *obstacle)
{
    const stw_blocker *blocker = &obstacle->blocker;
    const char *remedy = stw_blocker_remedy(page->arena, blocker, false);
    bool has_name = blocker->reason != STW_OTHER_REASON && blocker->reason != STW_BLOCKED_BY_POD &&
                    (obstacle->pod || obstacle->words == stw_reason_words(blocker->reason));

    if (!obstacle->pod)
        stw_row(page, STW_STRONG, "%s", obstacle->words);
    else
        stw_row(page, STW_STRONG, "%s %s", obstacle->pod,
                blocker->reason == STW_NO_PLACE_TO_MOVE_PODS ? "fits nowhere else"
                                                             : stw_blocker_cause(page->arena, blocker));
    stw_cell(page, STW_FAINT, "%s", has_name ? stw_node_reason_name(blocker->reason) : "");
    if (*remedy)
        stw_detail(page, STW_FAINT, "fix: %s", remedy);
}

static void show_workload(stw_page *page, const stw_explanation *explanation)
{
    static const struct {
        stw_outcome outcome;
        const char *words;
    } fates[] = {{STW_LEFT_UNSCHEDULABLE, "stuck"}, {STW_PLACED, "placed"},           {STW_MOVED, "moved"},
                 {STW_REMOVED, "removed"},          {STW_IGNORED, "not planned for"}, {STW_KEPT, "staying"}};
    stw_names pods[STW_OUTCOME_COUNT] = {0};
    const char *tally = NULL;

    STW_EACH (each, explanation->pods)
        STW_PUSH(page->arena, pods[each->outcome], each->pod);
    for (size_t index = 0; index < STW_COUNT_OF(fates); index++)
        if (pods[fates[index].outcome].count)
            tally = stw_format(page->arena, "%s%s%s %s", tally ? tally : "", tally ? ", " : "",
                               stw_digits(page->arena, pods[fates[index].outcome].count), fates[index].words);
    stw_heading(page, pods[STW_LEFT_UNSCHEDULABLE].count ? STW_BAD : STW_STRONG, "%s %s has %s: %s",
                explanation->workload.kind, explanation->workload.key,
                stw_counted(page->arena, explanation->pods.count, "pod"), tally ? tally : "");
    for (size_t index = 0; index < STW_COUNT_OF(fates); index++) {
        if (!pods[fates[index].outcome].count)
            continue;
        stw_row(page, STW_PLAIN, "%s", fates[index].words);
        stw_cell(page, STW_PLAIN, "%s",
                 stw_some_names(page->arena, &pods[fates[index].outcome], page->style.verbose ? 0 : 2));
    }
}

static void show_removal(stw_page *page, const stw_removal *removal)
{
    if (removal->moves.count)
        stw_heading(page, STW_STRONG, "%s", stw_counted(page->arena, removal->moves.count, "move"));
    STW_EACH (move, removal->moves) {
        stw_row(page, STW_PLAIN, "%s", move->pod);
        stw_cell(page, STW_PLAIN, "-> %s", move->to);
    }
    if (removal->cautions.count)
        stw_heading(page, STW_WARY, "What may still stall the drain");
    STW_EACH (caution, removal->cautions)
        stw_row(page, STW_PLAIN, "%s", *caution);
}

void stw_show_explanation(stw_page *page, const stw_explanation *explanation)
{
    const stw_refusal_details *no_place = explanation->no_place;

    if (explanation->pods.count)
        show_workload(page, explanation);
    stw_heading(page, STW_STRONG, "%s", explanation->message);
    show_facts(page, explanation);
    stw_show_contest(page, explanation->contest);
    if (explanation->obstacles.count)
        stw_heading(page, STW_WARY, explanation->is_node ? "What keeps it" : "It would stop a drain of its node");
    STW_EACH (obstacle, explanation->obstacles)
        show_obstacle(page, obstacle);
    if (no_place)
        stw_show_refusal_details(page, stw_format(page->arena, "Why no node takes %s", no_place->pod), no_place);
    if (explanation->removal)
        show_removal(page, explanation->removal);
    if (explanation->arrivals.count)
        stw_heading(page, STW_STRONG, "It takes %s", stw_counted(page->arena, explanation->arrivals.count, "pod"));
    STW_EACH (pod, explanation->arrivals)
        stw_row(page, STW_PLAIN, "%s", *pod);
}
