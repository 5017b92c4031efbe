#include "planners/scene/discovery/priorities.h"

#include "kernel/base/regex.h"
#include "kernel/state/discovery.h"
#include "planners/reasons/warnings.h"

/* The expander takes a group that no pattern names only when there is no other. */
#define UNLISTED (-1)

typedef struct {
    stw_arena scratch;
    const stw_group_priority *rule;
    const stw_names *names;
    int64_t *priorities;
    bool is_readable;
} ranking;

static void apply_rule(void *context)
{
    ranking *it = context;
    const stw_regex *regex = stw_regex_compile(&it->scratch, it->rule->pattern, stw_size(it->rule->pattern));

    it->is_readable = regex != NULL;
    for (size_t index = 0; regex && index < it->names->count; index++)
        if (stw_regex_is_found(regex, it->names->items[index], strlen(it->names->items[index])))
            it->priorities[index] = STW_MAX(it->priorities[index], STW_MIN(it->rule->priority, INT32_MAX));
}

/* By name. Null, with a warning, if some pattern cannot be read. */
static const int64_t *priorities_of(stw_roster *roster, const stw_group_priority *list, const stw_names *names)
{
    int64_t *priorities = STW_NEW(roster->arena, int64_t, names->count);

    for (size_t index = 0; index < names->count; index++)
        priorities[index] = UNLISTED;
    STW_EACH_OF (each, list) {
        ranking it = {.rule = each, .names = names, .priorities = priorities};

        stw_with_scratch(&it.scratch, apply_rule, &it);
        if (!it.is_readable) {
            STW_PUSH(roster->arena, roster->groups->warnings,
                     stw_format(roster->arena,
                                STW_PRIORITIES_CONFIG_MAP " has a pattern that cannot be read (%s): it is not used",
                                each->pattern));
            return NULL;
        }
    }
    return priorities;
}

void stw_discover_priorities(stw_roster *roster)
{
    const stw_config_map *map = stw_autoscaler_config_map(roster->census->state, STW_PRIORITIES_CONFIG_MAP);
    stw_arena *arena = roster->arena;
    stw_groups *groups = roster->groups;
    stw_names names = {0}, nameless = {0};

    if (!map || !map->priorities)
        return;
    STW_EACH (group, groups->list) {
        if (group->cloud_name)
            STW_PUSH(arena, names, group->cloud_name);
        else if (!group->declared)
            STW_PUSH(arena, nameless, group->name);
    }
    if (nameless.count)
        STW_PUSH(arena, groups->warnings,
                 stw_word_warning(arena, nameless.count, nameless.items[0], "group", "with no known name in the cloud",
                                  STW_PRIORITIES_CONFIG_MAP " cannot be matched to such a group, whose priority is 0"));

    const int64_t *priority = names.count ? priorities_of(roster, map->priorities, &names) : NULL;

    if (!priority)
        return;
    STW_EACH (group, groups->list)
        if (group->cloud_name)
            group->priority = *priority++;
    stw_note_found(roster, "priorities", names.count, STW_PRIORITIES_CONFIG_MAP);
}
