#include "kernel/census.h"

/* What a pod points to is fetched so many pods before its turn. */
#define AHEAD ((size_t)12)

uint32_t *stw_new_ids(stw_arena *arena, size_t count)
{
    return memset(STW_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

int stw_by_id(const void *one, const void *other)
{
    return STW_ORDER(*(const uint32_t *)one, *(const uint32_t *)other);
}

stw_node_id stw_node_named(const stw_census *census, stw_str name)
{
    return (stw_node_id)STW_MAP_GET(&census->node_ids, name, 0).number - 1;
}

stw_pod_id stw_pod_named(const stw_census *census, stw_str key)
{
    size_t low = 0, high = census->pod_count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (stw_compare_text(census->pods[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < census->pod_count && census->pods[low]->key == key ? (stw_pod_id)low : STW_NONE;
}

/* Whether an unfinished pod counts, and on which node. */
static bool find_home(const stw_census *census, const stw_pod *pod, stw_node_id *home)
{
    stw_str name = pod->node ? pod->node : pod->details->nominated_node;

    *home = name ? stw_node_named(census, name) : STW_NONE;
    return pod->node ? *home != STW_NONE : !stw_is_terminating(pod) && !stw_pod_has(pod, STW_POD_GATED);
}

static void count_pods(stw_arena *arena, stw_census *census)
{
    size_t listed = stw_state_count(census->state, STW_PODS);

    census->pods = (const stw_pod **)stw_state_sorted(arena, census->state, STW_PODS);
    census->homes = STW_NEW(arena, stw_node_id, listed);
    for (size_t index = 0; index < listed; index++) {
        const stw_pod *pod = census->pods[index];
        stw_pod_id id = (stw_pod_id)census->pod_count;

        if (index + 2 * AHEAD < listed) {
            __builtin_prefetch(census->pods[index + 2 * AHEAD]);
            __builtin_prefetch(census->pods[index + AHEAD]->details);
            stw_map_prefetch(&census->node_ids, census->pods[index + AHEAD]->node);
        }
        if (stw_pod_has(pod, STW_POD_TERMINAL))
            continue;
        census->unfinished_pods++;
        if (!find_home(census, pod, &census->homes[id])) {
            if (pod->node && !census->lost_pods++)
                census->first_lost_pod = pod->key;
            continue;
        }
        census->runs +=
            !id || pod->shape != census->pods[id - 1]->shape || pod->details != census->pods[id - 1]->details;
        census->pods[census->pod_count++] = pod;
        if (census->homes[id] == STW_NONE)
            STW_PUSH(arena, census->pending, id);
    }
}

static void list_residents(stw_arena *arena, stw_census *census)
{
    uint32_t *starts = census->starts = STW_NEW(arena, uint32_t, census->node_count + 1);

    census->residents = STW_NEW(arena, stw_pod_id, census->pod_count - census->pending.count);
    for (size_t pod = 0; pod < census->pod_count; pod++)
        if (census->homes[pod] != STW_NONE)
            starts[census->homes[pod]]++;
    for (size_t node = 0; node < census->node_count; node++)
        starts[node + 1] += starts[node];
    for (stw_pod_id pod = (stw_pod_id)census->pod_count; pod-- > 0;)
        if (census->homes[pod] != STW_NONE)
            census->residents[--starts[census->homes[pod]]] = pod;
}

const stw_census *stw_census_take(stw_arena *arena, const stw_state *state)
{
    stw_census *census = STW_NEW(arena, stw_census, 1);

    census->state = state;
    census->node_count = stw_state_count(state, STW_NODES);
    census->nodes = (const stw_node **)stw_state_sorted(arena, state, STW_NODES);
    stw_map_reserve(arena, &census->node_ids, census->node_count);
    for (size_t node = 0; node < census->node_count; node++)
        STW_MAP_AT(arena, &census->node_ids, census->nodes[node]->key, 0)->number = node + 1;
    count_pods(arena, census);
    list_residents(arena, census);
    return census;
}
