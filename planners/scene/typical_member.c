#include "planners/scene/typical_member.h"

#define MOST_COMPARED 15

typedef enum {
    LABEL,
    TAINT,
    ALLOCATABLE,
    DAEMON,
    SORT_COUNT
} trait_sort;

typedef struct {
    trait_sort sort;
    uintptr_t name, value;
} trait;

typedef struct {
    stw_node_id node;
    STW_LIST(trait) traits;
    int64_t of_sort[SORT_COUNT];
    int64_t agreement; /* over its traits: the members that share one, less those that do not */
} member;

static void add_trait(stw_arena *arena, member *it, trait_sort sort, stw_str name, uintptr_t value)
{
    STW_PUSH(arena, it->traits, (trait){sort, (uintptr_t)name, value});
    it->of_sort[sort]++;
}

static void list_traits(stw_arena *arena, const stw_census *census, const stw_policy *policy, member *it)
{
    const stw_node *node = census->nodes[it->node];

    STW_EACH_RESIDENT (id, census, it->node)
        stw_prefetch(census->pods[id]);
    STW_EACH_OF (label, node->labels)
        add_trait(arena, it, LABEL, label->key, (uintptr_t)label->value);
    STW_EACH_OF (taint, node->taints)
        if (!stw_is_status_taint(policy, taint->key))
            add_trait(arena, it, TAINT, taint->key, (uintptr_t)taint->value);
    STW_EACH_OF (each, node->allocatable)
        add_trait(arena, it, ALLOCATABLE, each->resource, (uintptr_t)each->amount);
    STW_EACH_RESIDENT (id, census, it->node) {
        const stw_pod *pod = census->pods[id];

        if (stw_is_of_daemon_set(pod) && !stw_is_terminating(pod))
            add_trait(arena, it, DAEMON, pod->shape->namespace_name, (uintptr_t)pod->shape->owner->name);
    }
}

/* In a tie: a member may lack a daemon pod for want of room, and a taint that only some have was put there later. */
static bool is_more_typical(const member *one, const member *other)
{
    if (one->agreement != other->agreement)
        return one->agreement > other->agreement;
    if (one->of_sort[DAEMON] != other->of_sort[DAEMON])
        return one->of_sort[DAEMON] > other->of_sort[DAEMON];
    return one->of_sort[TAINT] < other->of_sort[TAINT];
}

/* The first healthy member of each of so many stretches. Returns their number. */
static size_t take_sample(const stw_census *census, const stw_policy *policy, const stw_node_ids *members,
                          member sample[MOST_COMPARED])
{
    size_t stretch = (members->count + MOST_COMPARED - 1) / MOST_COMPARED, count = 0;

    for (size_t index = 0; index < members->count; index++) {
        if (stw_is_healthy(policy, census->nodes[members->items[index]])) {
            sample[count++] = (member){.node = members->items[index]};
            index += stretch - 1 - index % stretch;
        }
    }
    return count;
}

stw_node_id stw_typical_member(stw_arena *arena, const stw_census *census, const stw_policy *policy,
                               const stw_group *group)
{
    member sample[MOST_COMPARED], *best = sample;
    size_t count = take_sample(census, policy, &group->members, sample);
    stw_map holders[SORT_COUNT] = {0};

    if (count < 2)
        return count ? best->node : STW_NONE;
    for (member *it = sample; it < sample + count; it++) {
        list_traits(arena, census, policy, it);
        STW_EACH (each, it->traits)
            STW_MAP_AT(arena, &holders[each->sort], each->name, each->value)->number++;
    }
    for (member *it = sample; it < sample + count; it++) {
        STW_EACH (each, it->traits)
            it->agreement +=
                2 * (int64_t)STW_MAP_GET(&holders[each->sort], each->name, each->value).number - (int64_t)count;
        best = is_more_typical(it, best) ? it : best;
    }
    return best->node;
}
