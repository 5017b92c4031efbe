#include "kernel/search/room_index.h"

#include "kernel/base/rank.h"

#define SCANS_A_SORT 256

static const stw_room_index *index_room(stw_arena *arena, const stw_simulation *sim, const stw_node_set *nodes)
{
    size_t resources = sim->snapshot->resources.count;
    stw_room_index *index = STW_NEW(arena, stw_room_index, 1);
    stw_ranking ranking = {0};

    for (stw_node_id node = 0; node < sim->node_count; node++)
        if (stw_is_present(sim, node) && stw_set_has(nodes, sim->models[node]))
            STW_PUSH(arena, ranking, (stw_ranked){.id = node});
    *index = (stw_room_index){ranking.count, STW_NEW(arena, int64_t *, resources),
                              STW_NEW(arena, int64_t, ranking.count + 1)};
    for (size_t resource = 0; resource < resources; resource++) {
        int64_t *sorted = index->sorted[resource] = STW_NEW(arena, int64_t, ranking.count);

        STW_EACH (each, ranking)
            each->key = (uint64_t)STW_MAX(sim->free[resource][each->id], 0);
        stw_rank(arena, &ranking);
        STW_EACH (each, ranking)
            *sorted++ = (int64_t)each->key;
        for (size_t position = ranking.count; resource == STW_CPU && position-- > 0;)
            index->most_memory[position] =
                STW_MAX(index->most_memory[position + 1], sim->free[STW_MEMORY][ranking.items[position].id]);
    }
    return index;
}

size_t stw_count_lacking(const stw_room_index *index, uint32_t resource, int64_t amount)
{
    return stw_count_below(index->sorted[resource], index->count, amount);
}

bool stw_may_have_room(const stw_room_index *index, const stw_demand *demand)
{
    size_t first = stw_count_lacking(index, STW_CPU, demand->cpu);

    return first < index->count && index->most_memory[first] >= demand->memory;
}

const stw_room_index *stw_room_index_for(stw_room_indexes *indexes, const stw_simulation *sim,
                                         const stw_node_set *nodes)
{
    if (++STW_MAP_AT(indexes->arena, &indexes->asked, nodes, 0)->number == SCANS_A_SORT)
        STW_MAP_AT(indexes->arena, &indexes->indexes, nodes, 0)->constant = index_room(indexes->arena, sim, nodes);
    return STW_MAP_GET(&indexes->indexes, nodes, 0).constant;
}
