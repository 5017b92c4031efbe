#include "io/write/text/wording.h"

#include <math.h>
#include <stdlib.h>

#include "io/bytes/letters.h"
#include "planners/documents/savings.h"

const char *stw_digits(stw_arena *arena, size_t count)
{
    const char *rest = "";

    for (; count >= 1000; count /= 1000)
        rest = stw_format(arena, ",%03zu%s", count % 1000, rest);
    return stw_format(arena, "%zu%s", count, rest);
}

const char *stw_counted(stw_arena *arena, size_t count, const char *noun)
{
    return stw_format(arena, "%s %s%s", stw_digits(arena, count), noun, count == 1 ? "" : "s");
}

const char *stw_signed_digits(stw_arena *arena, int64_t count)
{
    return stw_format(arena, "%s%s", count < 0 ? "-" : "", stw_digits(arena, (size_t)llabs(count)));
}

const char *stw_rounded(stw_arena *arena, double amount)
{
    if (!(fabs(amount) < 1e15))
        return "very many";

    long long tenths = llround(fabs(amount) * 10);

    if (tenths >= 1000 || tenths % 10 == 0)
        return stw_signed_digits(arena, llround(amount));
    return stw_format(arena, "%s%lld.%lld", amount < 0 ? "-" : "", tenths / 10, tenths % 10);
}

/* In whole cents, so that the process's locale has no say. */
const char *stw_money(stw_arena *arena, double per_hour)
{
    if (!(fabs(per_hour) < 1e15))
        return "";

    size_t cents = (size_t)llround(fabs(per_hour) * 100);

    if (!cents && per_hour > 1e-9)
        return "<$0.01/h";
    return stw_format(arena, "%s$%s.%02zu/h", per_hour < 0 && cents ? "-" : "", stw_digits(arena, cents / 100),
                      cents % 100);
}

const char *stw_monthly_money(stw_arena *arena, double per_hour)
{
    if (!(fabs(per_hour) < 1e15))
        return "";
    return stw_format(arena, "%s$%s", per_hour < 0 ? "-" : "",
                      stw_digits(arena, (size_t)llround(fabs(per_hour) * STW_HOURS_A_MONTH)));
}

const char *stw_some_names(stw_arena *arena, const stw_names *names, size_t most)
{
    size_t shown = most ? STW_MIN(most, names->count) : names->count;
    stw_letters text = {0};

    stw_append_text(arena, &text, "");
    for (size_t index = 0; index < shown; index++) {
        stw_append_text(arena, &text, index ? ", " : "");
        stw_append_text(arena, &text, names->items[index]);
    }
    if (shown < names->count)
        stw_append_text(arena, &text, stw_format(arena, " and %s more", stw_digits(arena, names->count - shown)));
    return text.items;
}

typedef struct {
    const char *reason;
    stw_names groups;
} shared_refusal;

/* A limit stops a node that would take the pod, while a cordon, a taint or a selector only says that the group is for
 * other pods. */
size_t stw_nearness(const char *reason)
{
    static const char *const far[] = {"no node template", "the NodePool", "were unschedulable", "taint",
                                      "Pod's node affinity"};

    for (size_t index = 0; index < STW_COUNT_OF(far); index++)
        if (strstr(reason, far[index]))
            return index;
    return STW_COUNT_OF(far) + stw_starts_with(reason, "max ");
}

static int nearest_first(const void *one, const void *other)
{
    const shared_refusal *first = one, *second = other;

    if (stw_nearness(first->reason) != stw_nearness(second->reason))
        return STW_ORDER(stw_nearness(second->reason), stw_nearness(first->reason));
    if (first->groups.count != second->groups.count)
        return STW_ORDER(second->groups.count, first->groups.count);
    return strcmp(first->reason, second->reason);
}

static const char *word_group_refusals(stw_arena *arena, const stw_impasse *why, bool in_full)
{
    STW_LIST(shared_refusal) shared = {0};
    stw_letters text = {0};

    STW_EACH (refusal, why->groups) {
        size_t index = 0;

        while (index < shared.count && strcmp(shared.items[index].reason, refusal->reason) != 0)
            index++;
        if (index == shared.count)
            STW_PUSH(arena, shared, (shared_refusal){.reason = refusal->reason});
        STW_PUSH(arena, shared.items[index].groups, refusal->group);
    }
    STW_SORT(shared, nearest_first);
    stw_append_text(arena, &text, "");
    STW_EACH (each, shared) {
        const char *groups = !in_full && each->groups.count > 1 ? stw_counted(arena, each->groups.count, "group")
                                                                : stw_some_names(arena, &each->groups, 0);

        stw_append_text(arena, &text, stw_format(arena, "%s%s (%s)", text.count ? "; " : "", each->reason, groups));
        if (!in_full)
            break;
    }
    return text.items;
}

const char *stw_group_refusals(stw_arena *arena, stw_map *worded, const stw_impasse *why, bool in_full)
{
    stw_map_value *known = STW_MAP_AT(arena, worded, why->groups.items, in_full);

    if (!known->constant)
        known->constant = word_group_refusals(arena, why, in_full);
    return known->constant;
}

const char *stw_rehearsal_words(stw_arena *arena, const stw_rehearsal *rehearsal)
{
    const char *tally =
        stw_format(arena, "clean in %s of %s under the simulated scheduler", stw_digits(arena, rehearsal->clean),
                   stw_counted(arena, rehearsal->runs, "rehearsal"));

    if (!rehearsal->stranded_pod)
        return tally;
    if (rehearsal->most_stranded == 1)
        return stw_format(arena, "%s; the worst strands %s", tally, rehearsal->stranded_pod);
    return stw_format(arena, "%s; the worst strands %s and %s more", tally, rehearsal->stranded_pod,
                      stw_digits(arena, rehearsal->most_stranded - 1));
}

const char *stw_assurance(stw_arena *arena, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    if (plan->rehearsal.runs)
        return stw_rehearsal_words(arena, &plan->rehearsal);
    if (!plan->placements.count && !overview->moves)
        return "no pod is placed or moved";
    if (plan->by_scheduler)
        return "pods land where the simulated scheduler puts them";
    return "assumes that each pod lands where listed, which kube-scheduler does not promise";
}

const char *stw_whose_rules(stw_arena *arena, const stw_overview *overview)
{
    size_t nodes = overview->plan->scale_down.count + overview->plan->unremovable.count;

    if (overview->kubectl_rules)
        return "kubectl's rules";
    if (!overview->karpenters)
        return "the autoscaler's rules";
    if (overview->karpenters == nodes)
        return "Karpenter's rules";
    return stw_format(arena, "Karpenter's rules for %s and Cluster Autoscaler's for the rest",
                      stw_counted(arena, overview->karpenters, "node"));
}

const char *stw_variety_words(stw_arena *arena, const stw_variety *variety)
{
    const char *parts[] = {variety->instance_type, variety->zone, variety->capacity_type};
    stw_letters text = {0};

    stw_append_text(arena, &text, "");
    for (size_t index = 0; index < STW_COUNT_OF(parts); index++)
        if (parts[index])
            stw_append_text(arena, &text, stw_format(arena, "%s%s", text.count ? ", " : "", parts[index]));
    STW_EACH_OF (label, variety->labels)
        stw_append_text(arena, &text, stw_format(arena, ", %s=%s", label->key, label->value));
    return text.items;
}

static int by_name(const void *one, const void *other)
{
    return stw_compare_text(*(const stw_str *)one, *(const stw_str *)other);
}

/* Null if the stage adds no node. */
static const char *additions_in(stw_arena *arena, const stw_plan *plan, int number)
{
    stw_names groups = {0};
    stw_letters text = {0};

    STW_EACH (node, plan->new_nodes)
        if (node->stage == number && !node->upcoming)
            STW_PUSH(arena, groups, node->group);
    STW_SORT(groups, by_name);
    for (size_t first = 0, next = 0; first < groups.count; first = next) {
        while (next < groups.count && groups.items[next] == groups.items[first])
            next++;
        stw_append_text(
            arena, &text,
            stw_format(arena, "%s%s to %s", first ? ", " : "", stw_digits(arena, next - first), groups.items[first]));
    }
    return text.items;
}

stw_stages stw_stage_words(stw_arena *arena, const stw_plan *plan)
{
    stw_stages stages = {0};

    for (int number = 1; number <= STW_MOST_STAGES; number++) {
        stw_stage stage = {number, additions_in(arena, plan, number)};

        if (stage.additions)
            STW_PUSH(arena, stages, stage);
    }
    return stages.count == 1 && stages.items[0].number == 1 ? (stw_stages){0} : stages;
}
