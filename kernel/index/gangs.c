#include "kernel/index/gangs.h"

#include "kernel/base/rank.h"

typedef struct {
    stw_arena *arena;
    const stw_census *census;
    stw_gangs gangs;
    stw_map positions; /* by name, plus one */
} muster;

static void enrol(muster *all, const stw_pod *pod, stw_pod_id id)
{
    size_t *position = &STW_MAP_AT(all->arena, &all->positions, pod->shape->gang, 0)->number;

    if (!all->gangs.list.count || !*position) {
        STW_PUSH(all->arena, all->gangs.list,
                 (stw_gang){pod->shape->gang, .priority = pod->shape->priority, .created = pod->created});
        *position = all->gangs.list.count;
    }

    stw_gang *gang = &all->gangs.list.items[*position - 1];

    gang->priority = STW_MAX(gang->priority, pod->shape->priority);
    gang->created = STW_MIN(gang->created, pod->created);
    STW_PUSH(all->arena, gang->members, id);
}

static void count_absent(const muster *all)
{
    const stw_census *census = all->census;

    for (size_t index = 0; index < stw_state_count(census->state, STW_PODS); index++) {
        if (census->ids[index] != STW_NONE || !stw_is_member(census->listed[index]))
            continue;

        size_t position = STW_MAP_GET(&all->positions, census->listed[index]->shape->gang, 0).number;

        if (position)
            all->gangs.list.items[position - 1].absent++;
    }
}

static void read_request(stw_gang *gang, const stw_provisioning_request *request)
{
    gang->lacks_object = !request;
    if (request && request->flags & STW_REQUEST_IS_ATOMIC)
        STW_EACH_OF (set, request->pod_sets)
            gang->stated_minimum += set->count;
}

static void read_pod_group(stw_gang *gang, const stw_pod_group *group)
{
    gang->lacks_object = !group;
    if (!group)
        return;
    gang->stated_minimum = group->minimum;
    gang->min_resources = group->min_resources;
    gang->has_roles = group->flags & STW_GANG_HAS_ROLES;
    gang->is_barred = group->flags & STW_GANG_HAS_TOPOLOGY;
}

static void read_terms(stw_gang *gang, const stw_state *state)
{
    const void *object = stw_state_find(state, stw_kind_of_gang(gang->name->source), gang->name->key);
    int64_t all = (int64_t)(gang->members.count + gang->absent);

    if (gang->name->source == STW_PROVISIONING_GANG)
        read_request(gang, object);
    else
        read_pod_group(gang, object);
    gang->minimum = STW_MAX(gang->stated_minimum, stw_needs_every_member(gang) ? all : 0);
}

static int by_rank(const void *one, const void *other)
{
    const stw_gang *first = one, *second = other;
    int order = STW_ORDER(second->priority, first->priority);

    order = order ? order : STW_ORDER(first->created, second->created);
    order = order ? order : stw_compare_text(first->name->key, second->name->key);
    return order ? order : STW_ORDER(first->name->source, second->name->source);
}

static void number_gangs(muster *all)
{
    stw_gangs *gangs = &all->gangs;

    STW_SORT(gangs->list, by_rank);
    gangs->of_pod = stw_new_ids(all->arena, all->census->pod_count);
    STW_EACH (gang, gangs->list) {
        STW_SORT(gang->members, stw_by_id);
        STW_EACH (pod, gang->members)
            gangs->of_pod[*pod] = (stw_gang_id)(gang - gangs->list.items);
    }
}

stw_gangs stw_find_gangs(stw_arena *arena, const stw_census *census)
{
    muster all = {arena, census, .positions = {0}};
    size_t kept = 0;

    STW_EACH (run, census->runs)
        for (uint32_t index = run->start; stw_is_member(run->first) && index < run->start + run->count; index++)
            enrol(&all, census->listed[index], census->ids[index]);
    if (all.gangs.list.count && (census->gated_pods || census->lost_pods))
        count_absent(&all);
    STW_EACH (gang, all.gangs.list) {
        read_terms(gang, census->state);
        if (gang->minimum > 1)
            all.gangs.list.items[kept++] = *gang;
        else if (gang->is_barred)
            STW_PUSH(arena, all.gangs.loose_topologies, gang->name->key);
    }
    all.gangs.list.count = kept;
    if (kept)
        number_gangs(&all);
    return all.gangs;
}

stw_squads stw_form_squads(stw_arena *arena, const stw_gangs *gangs, const stw_pod_ids *pods)
{
    stw_ranking members = {0};
    stw_squads squads = {0};

    if (!gangs->of_pod)
        return squads;
    STW_EACH (pod, *pods)
        if (gangs->of_pod[*pod] != STW_NONE)
            STW_PUSH(arena, members, (stw_ranked){gangs->of_pod[*pod], *pod});
    stw_rank(arena, &members);

    stw_pod_id *sorted = STW_NEW(arena, stw_pod_id, members.count);

    STW_EACH (member, members) {
        if (!squads.count || member[-1].key != member->key)
            STW_PUSH(arena, squads, (stw_squad){&gangs->list.items[member->key], {sorted, 0, 0}});
        squads.items[squads.count - 1].pods.count++;
        *sorted++ = member->id;
    }
    return squads;
}
