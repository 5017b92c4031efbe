/* The lever InstanceTypes. A first plan may use every opening. The row's plan has only those that the first one used.
 */
#include "kernel/state/discovery.h"
#include "kernel/state/matching.h"
#include "planners/savings/ladder.h"
#include "planners/savings/twins.h"

typedef struct {
    stw_twins twins;
    STW_LIST(stw_node_pool) pools; /* as they are, with requirements on instance types */
} openings;

static bool limits_types(const stw_state *state, const stw_node_pool *pool)
{
    STW_EACH_OF (requirement, pool->requirements)
        if (stw_tells_types_apart(state, requirement->key))
            return true;
    return false;
}

/* One GPU is not as good as another, though pods ask for them alike. */
static openings find_openings(stw_arena *arena, const stw_scene *scene)
{
    openings all = {.twins = stw_propose_twins(arena, scene)};

    STW_EACH (group, scene->groups.list)
        if (group->pool && group->members.count && limits_types(scene->state, group->pool->row) &&
            !stw_has_accelerators(scene, group))
            STW_PUSH(arena, all.pools, *group->pool->row);
    return all;
}

static void widen(stw_alternative *alternative, stw_node_pool pool)
{
    STW_LIST(stw_requirement) kept = {0};
    STW_LIST(stw_min_values) minimums = {0};

    STW_EACH_OF (requirement, pool.requirements)
        if (!stw_tells_types_apart(&alternative->state, requirement->key))
            STW_PUSH(alternative->arena, kept, *requirement);
    STW_EACH_OF (minimum, pool.min_values)
        if (!stw_tells_types_apart(&alternative->state, minimum->key))
            STW_PUSH(alternative->arena, minimums, *minimum);
    pool.requirements = STW_INTERN_LIST(alternative->state.interner, kept.items, kept.count);
    pool.min_values = STW_INTERN_LIST(alternative->state.interner, minimums.items, minimums.count);
    stw_state_put(&alternative->state, STW_NODE_POOLS, &pool);
}

/* The first NodeGroup of an input would end the inference of groups. */
static void keep_inferring(stw_alternative *alternative)
{
    const stw_state *state = &alternative->state;

    if (alternative->policy.infer_groups || stw_state_count(state, STW_NODE_GROUPS) ||
        (stw_state_count(state, STW_NODE_POOLS) && !stw_cluster_autoscaler_runs(state)))
        return;
    alternative->policy.infer_groups = true;
    STW_PUSH(alternative->arena, alternative->flags, "--infer-groups");
}

static stw_alternative *plan_with(const stw_ladder *ladder, const openings *open)
{
    stw_alternative *alternative = stw_fork_alternative(ladder->arena, ladder->top);

    if (open->twins.count)
        keep_inferring(alternative);
    STW_EACH (twin, open->twins)
        stw_state_put(&alternative->state, STW_NODE_GROUPS, &twin->group);
    STW_EACH (pool, open->pools)
        widen(alternative, *pool);
    stw_plan_alternative(alternative);
    return alternative;
}

static bool forbids(const stw_state *state, const stw_node_pool *pool, stw_str type_name)
{
    const stw_instance_type *type = stw_state_find(state, STW_INSTANCE_TYPES, type_name);

    STW_EACH_OF (requirement, type ? pool->requirements : NULL) {
        stw_str value = stw_is(requirement->key, STW_INSTANCE_TYPE_LABEL)
                            ? type_name
                            : stw_label_value(type->labels, requirement->key);

        if (stw_tells_types_apart(state, requirement->key) && !stw_requirement_holds(requirement, value))
            return true;
    }
    return false;
}

/* The first type that the plan launches and the pool, as it is, would not. Or null. */
static stw_str new_type_of(const stw_alternative *alternative, const stw_node_pool *pool)
{
    STW_EACH (node, alternative->plan->new_nodes)
        if (node->group == pool->key && node->variety && !node->upcoming &&
            forbids(&alternative->state, pool, node->variety->instance_type))
            return node->variety->instance_type;
    return NULL;
}

static openings used_by(stw_arena *arena, const stw_alternative *alternative, const openings *open)
{
    openings used = {0};

    STW_EACH (twin, open->twins)
        STW_EACH (growth, alternative->plan->scale_up)
            if (growth->group == twin->group.key)
                STW_PUSH(arena, used.twins, *twin);
    STW_EACH (pool, open->pools)
        if (new_type_of(alternative, pool))
            STW_PUSH(arena, used.pools, *pool);
    return used;
}

static size_t count_of(const openings *open)
{
    return open->twins.count + open->pools.count;
}

static const char *widening_words(stw_arena *arena, const stw_alternative *alternative, const stw_node_pool *pool)
{
    const char *keys = NULL;
    stw_str example = new_type_of(alternative, pool);

    STW_EACH_OF (requirement, pool->requirements)
        if (stw_tells_types_apart(&alternative->state, requirement->key))
            keys = keys ? stw_format(arena, "%s, %s", keys, requirement->key) : requirement->key;
    return stw_format(arena, "remove the requirements of NodePool %s on %s%s%s", pool->key, keys ? keys : "",
                      example ? ", so that it may launch " : "", example ? example : "");
}

static void add_part(stw_arena *arena, stw_saving_row *row, const char *subject, const char *change)
{
    row->subject = !row->subject || strcmp(row->subject, subject) == 0 ? subject : "several groups";
    row->change = row->change ? stw_format(arena, "%s; %s", row->change, change) : change;
}

static stw_saving_row describe(stw_arena *arena, const stw_alternative *alternative, const openings *open)
{
    stw_saving_row row = {.lever = STW_OTHER_TYPES};

    STW_EACH (twin, open->twins) {
        add_part(arena, &row, stw_format(arena, "NodeGroup %s", twin->original),
                 stw_format(arena, "add a group like %s, of %s", twin->original, twin->type));
        STW_PUSH(arena, row.new_groups.groups, (stw_group_entry){.object = twin->group});
    }
    STW_EACH (pool, open->pools)
        add_part(arena, &row, stw_format(arena, "NodePool %s", pool->key), widening_words(arena, alternative, pool));
    return row;
}

void stw_try_other_types(stw_ladder *ladder)
{
    if (!stw_state_count(&ladder->top->state, STW_INSTANCE_TYPES)) {
        stw_add_note(ladder,
                     "other instance types were not tried: the input has no catalog, which stowage catalog writes");
        return;
    }

    openings all = find_openings(ladder->arena, ladder->top->plan->scene);
    stw_alternative *alternative = count_of(&all) ? plan_with(ladder, &all) : NULL;
    openings used = alternative ? used_by(ladder->arena, alternative, &all) : all;

    if (alternative && count_of(&used) < count_of(&all)) {
        stw_end_alternative(alternative);
        alternative = count_of(&used) ? plan_with(ladder, &used) : NULL;
    }
    if (!alternative)
        stw_add_note(ladder, "other instance types would save nothing more");
    else if (!stw_climb(ladder, alternative, describe(ladder->arena, alternative, &used), "other instance types"))
        stw_end_alternative(alternative);
}
