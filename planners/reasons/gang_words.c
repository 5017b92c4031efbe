#include "planners/reasons/gang_words.h"

#include <inttypes.h>

#include "planners/reasons/warnings.h"

const char *stw_word_short_gang(stw_arena *arena, const stw_gang *gang, int64_t shortfall, const char *why)
{
    const char *state = shortfall ? stw_format(arena, "is %" PRId64 " pod%s short of its minimum of %" PRId64 "%s",
                                               shortfall, shortfall > 1 ? "s" : "", gang->minimum,
                                               gang->min_resources ? " and its minResources" : "")
                                  : "gets no more pods";

    return stw_format(arena, "gang %s %s%s%s", gang->name->key, state, why ? ": " : "", why ? why : "");
}

const char *stw_why_hopeless(stw_arena *arena, const stw_simulation *sim, const stw_squad *squad,
                             const uint64_t *closed)
{
    const stw_gang *gang = squad->gang;
    int64_t missing = stw_count_missing(sim, squad, closed), present = gang->minimum - missing;

    if (gang->is_barred)
        return "its pods must share a topology domain, which is not modelled";
    if (!missing)
        return NULL;
    if (gang->absent)
        return stw_format(arena, "%zu of its pods %s gated, or on a node that is not in the input", gang->absent,
                          gang->absent > 1 ? "are" : "is");
    return stw_format(arena, "it has only %" PRId64 " pod%s", present, present > 1 ? "s" : "");
}

typedef struct {
    const char *trait, *outcome;
    size_t count;
    stw_str example;
} doubt;

static void note_if(doubt *found, stw_str name, bool applies)
{
    if (applies && (!found->count++ || stw_compare_text(name, found->example) < 0))
        found->example = name;
}

void stw_warn_of_gangs(stw_arena *arena, const stw_gangs *gangs, const stw_census *census, bool judges_single_pods,
                       stw_warnings *warnings)
{
    enum {
        NO_OBJECT,
        ROLES,
        TOPOLOGY,
        LOOSE_TOPOLOGY,
        IGNORED
    };
    doubt doubts[] = {
        [NO_OBJECT] = {"whose PodGroup or ProvisioningRequest is not in the input",
                       .outcome = "every member is needed"},
        [ROLES] = {"with minimums by role", .outcome = "those are not modelled, so every member is needed"},
        [TOPOLOGY] = {"that must share a topology domain",
                      .outcome = "that is not modelled, so none of its pods is placed"},
        [LOOSE_TOPOLOGY] = {"with a topology and no minimum",
                            .outcome = "its pods are placed one by one, in any domain"},
        [IGNORED] = {"with pending pods", .outcome = "each pod is judged alone; stowage plan judges the gang"},
    };

    STW_EACH (gang, gangs->list) {
        note_if(&doubts[NO_OBJECT], gang->name->key, !judges_single_pods && gang->lacks_object);
        note_if(&doubts[ROLES], gang->name->key, !judges_single_pods && gang->has_roles);
        note_if(&doubts[TOPOLOGY], gang->name->key, !judges_single_pods && gang->is_barred);
        note_if(&doubts[IGNORED], gang->name->key,
                judges_single_pods && gang->members.items[0] < census->pending_count);
    }
    STW_EACH (name, gangs->loose_topologies)
        note_if(&doubts[LOOSE_TOPOLOGY], *name, true);
    for (const doubt *each = doubts; each < doubts + STW_COUNT_OF(doubts); each++)
        if (each->count)
            STW_PUSH(arena, *warnings,
                     stw_word_warning(arena, each->count, each->example, "gang", each->trait, each->outcome));
}
