#include "planners/scene/groups.h"

#include "kernel/index/selector_index.h"
#include "kernel/state/discovery.h"
#include "kernel/state/matching.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/discovery/discover_groups.h"
#include "planners/scene/discovery/priorities.h"
#include "planners/scene/equipment.h"
#include "planners/scene/group_prices.h"
#include "planners/scene/infer_groups.h"
#include "planners/scene/node_traits.h"

static bool has_labels(const stw_node *node, const stw_label *labels)
{
    STW_EACH_OF (label, labels)
        if (stw_label_value(node->labels, label->key) != label->value)
            return false;
    return true;
}

/* Files each group under its selector, so that a node is tried against few of them. */
static stw_selector_index index_groups(stw_arena *arena, stw_interner *interner, const stw_groups *groups)
{
    stw_selector_index index = {0};
    STW_LIST(stw_requirement) selector = {0};

    for (stw_group_id id = 0; id < groups->list.count; id++) {
        selector.count = 0;
        STW_EACH_OF (label, groups->list.items[id].declared->node_selector)
            STW_PUSH(arena, selector,
                     (stw_requirement){label->key, STW_INTERN_LIST(interner, &label->value, 1), STW_IN});
        stw_selector_index_add(arena, &index, NULL,
                               stw_intern(interner, selector.items, selector.count * sizeof(stw_requirement)), id);
    }
    return index;
}

static void declare_groups(stw_roster *roster)
{
    const stw_state *state = roster->census->state;
    const void **rows = stw_state_sorted(roster->arena, state, STW_NODE_GROUPS);
    stw_numbers found = {0};

    for (size_t index = 0; index < stw_state_count(state, STW_NODE_GROUPS); index++) {
        const stw_node_group *row = rows[index];

        stw_enrol_group(roster, (stw_group){.name = row->key,
                                            .declared = row,
                                            .template_node = row->template_node,
                                            .min_size = row->min_size,
                                            .max_size = row->max_size,
                                            .priority = row->priority});
    }

    stw_selector_index index = index_groups(roster->arena, state->interner, roster->groups);

    STW_EACH (entry, roster->nodes) {
        stw_selector_index_find(roster->arena, &index, NULL, entry->node->labels, &found);
        STW_EACH (id, found) {
            const stw_node_group *row = rows[*id];

            if (stw_is_unclaimed(roster, entry) && has_labels(entry->node, row->node_selector))
                entry->group = row->key;
        }
    }
}

static void warn_of_ungrouped_nodes(stw_roster *roster)
{
    size_t count = 0;
    stw_str first = NULL;

    STW_EACH (entry, roster->nodes)
        if (entry->inferred && !entry->group && !entry->is_left_alone && !stw_is_lost(roster, entry) && !count++)
            first = entry->node->key;
    if (count)
        STW_PUSH(roster->arena, roster->groups->warnings,
                 stw_word_warning(roster->arena, count, first, "node", "that no NodeGroup takes",
                                  "such a node is never removed, and none like it is added, without --infer-groups"));
}

static bool has_unclaimed_nodes(const stw_roster *roster)
{
    STW_EACH (entry, roster->nodes)
        if (stw_is_unclaimed(roster, entry))
            return true;
    return false;
}

static void enrol_groups(stw_roster *roster)
{
    const stw_state *state = roster->census->state;
    bool has_declared = stw_state_count(state, STW_NODE_GROUPS), has_pools = stw_state_count(state, STW_NODE_POOLS);

    if (has_declared)
        declare_groups(roster);
    if (has_unclaimed_nodes(roster))
        stw_infer_groups(roster);
    if (roster->policy->discover)
        stw_discover_groups(roster);
    if (roster->policy->infer_groups || (!has_declared && (!has_pools || stw_cluster_autoscaler_runs(state))))
        stw_enrol_inferred_groups(roster);
    else if (has_declared)
        warn_of_ungrouped_nodes(roster);
    stw_close_roster(roster);
    if (roster->policy->discover)
        stw_discover_priorities(roster);
}

static stw_node_ids zones_of_members(stw_arena *arena, const stw_census *census, const stw_group *group)
{
    stw_node_ids zones = {0};
    stw_map seen = {0};

    STW_EACH (member, group->members) {
        stw_str zone = stw_zone_of(census->nodes[*member]);

        if (zone && !STW_MAP_AT(arena, &seen, zone, 0)->number++)
            STW_PUSH(arena, zones, *member);
    }
    return zones;
}

void stw_offer_at(stw_arena *arena, stw_groups *groups, stw_group *group, double price)
{
    group->usual = (stw_offering_id){(uint32_t)groups->offerings.count};
    STW_PUSH(arena, groups->offerings, (stw_offering){(stw_group_id)(group - groups->list.items), .price = price});
    STW_EACH (member, group->members)
        groups->offering_of_node[*member] = group->usual;
}

static int oldest_first(const void *one, const void *other)
{
    const stw_instance *left = one, *right = other;

    return left->since != right->since ? STW_ORDER(left->since, right->since) : stw_by_name(left, right);
}

/* Sets a declared group's size. Returns the number of overdue instances that are left. */
static int64_t repair(stw_arena *arena, const stw_policy *policy, stw_groups *groups, stw_group *group)
{
    const stw_node_group *row = group->declared;
    int64_t instances = (int64_t)(group->members.count + STW_LENGTH(row->unregistered));
    int64_t target = row->target_size < 0 ? instances : row->target_size;
    STW_LIST(stw_instance) overdue = {0};

    STW_EACH_OF (instance, row->unregistered)
        if (stw_older_than(instance->since, policy->max_node_provision_time, policy->now))
            STW_PUSH(arena, overdue, *instance);
    STW_SORT(overdue, oldest_first);

    int64_t left = (int64_t)overdue.count;

    group->size = target;
    STW_EACH (instance, overdue) {
        if (group->size <= group->min_size && !policy->force_delete_unregistered_nodes)
            break;
        STW_PUSH(arena, groups->repairs, (stw_repair){.group = group->name, .instance = instance->name});
        group->size = STW_MAX(group->size - 1, 0);
        left--;
    }
    if (instances < target && stw_older_than(row->mismatch_since, policy->max_node_provision_time, policy->now)) {
        STW_PUSH(arena, groups->repairs, (stw_repair){.group = group->name, .delta = instances - target});
        group->size += instances - target;
    }
    return left;
}

bool stw_is_awaited(const stw_census *census, const stw_policy *policy, stw_node_id member)
{
    if (!stw_is_starting(policy, census->nodes[member]) || stw_is_being_deleted(policy, census->nodes[member]))
        return false;
    STW_EACH_RESIDENT (pod, census, member)
        if (!stw_pod_has(census->pods[pod], STW_POD_DAEMON | STW_POD_MIRROR))
            return false;
    return true;
}

static void share_size(stw_groups *groups, const stw_group *group)
{
    int64_t rest = group->size;

    STW_EACH (member, group->members) {
        uint32_t offering = groups->offering_of_node[*member].index;

        if (offering != group->usual.index && rest) {
            groups->offerings.items[offering].size++;
            rest--;
        }
    }

    stw_offering *usual = &groups->offerings.items[group->usual.index];

    usual->size = rest;
    usual->awaited = group->awaited;
    usual->upcoming = group->upcoming;
}

static void find_size(stw_arena *arena, const stw_census *census, const stw_policy *policy, stw_groups *groups,
                      stw_group *group)
{
    int64_t members = (int64_t)group->members.count;

    if (!group->cloud_name)
        group->size = members;
    STW_EACH (member, group->members)
        group->awaited += stw_is_awaited(census, policy, *member);

    int64_t overdue = group->declared ? repair(arena, policy, groups, group) : 0;

    group->upcoming = STW_MAX(0, group->size - (members - group->awaited) - overdue);
    share_size(groups, group);
}

stw_groups stw_find_groups(stw_arena *arena, const stw_census *census, const stw_policy *policy)
{
    stw_groups groups = {.of_node = stw_new_ids(arena, census->node_count),
                         .offering_of_node = stw_new_offering_ids(arena, census->node_count)};
    stw_roster roster = stw_start_roster(arena, census, policy, &groups);

    enrol_groups(&roster);
    stw_note_equipment(arena, census, policy, &groups);
    stw_price_groups(&roster);
    STW_EACH (group, groups.list) {
        if (stw_is_listed(&policy->groups_with_no_minimum, group->name))
            group->min_size = 0;
        find_size(arena, census, policy, &groups, group);
        if (group->declared || group->cloud_name)
            group->zones = zones_of_members(arena, census, group);
    }
    return groups;
}

double stw_worth_of(const stw_node *node)
{
    const stw_amount *gpus = stw_gpus_of(node);

    return stw_worth(stw_amount_named(node->capacity, "cpu"), stw_amount_named(node->capacity, "memory"),
                     gpus ? gpus->amount : 0);
}
