#include "planners/answers/freeing.h"

#include "kernel/base/rank.h"
#include "kernel/filters/filter.h"
#include "kernel/search/search.h"
#include "planners/scene/drain_rules.h"

enum {
    MOST_FREED = 10,
    MOST_TRIED = 40,
    MOST_COMPARED = 16 /* targets for one pod */
};

typedef struct {
    stw_arena *arena;
    const stw_scene *scene;
    stw_simulation *sim;
    const stw_gpu_counter *counter;
    uint64_t *targets; /* the nodes that are partly used, and are not being freed */
    stw_pod_ids holders;
} trial;

/* Lists the pods that hold a node's GPUs. Returns false if one of them may not move, or has moved already. */
static bool list_holders(trial *it, stw_node_id node)
{
    it->holders.count = 0;
    STW_EACH_POD_ON (pod, it->sim, node) {
        if (!stw_asks_for_gpus(it->counter, stw_class_of(it->sim->snapshot, pod)))
            continue;
        if (it->scene->census->homes[pod] != node || stw_drainability_of(it->scene, pod) != STW_MOVES)
            return false;
        STW_PUSH(it->arena, it->holders, pod);
    }
    return true;
}

/* The one with the fewest free GPUs, among the first that take the pod. */
static stw_node_id fullest_target(const trial *it, stw_pod_id pod)
{
    stw_node_id best = STW_NONE, node;
    size_t fewest = SIZE_MAX;
    stw_search search;

    stw_search_start(&search, it->sim, stw_class_of(it->sim->snapshot, pod),
                     (stw_area){.end = (stw_node_id)it->scene->census->node_count, it->targets});
    for (int compared = 0; compared < MOST_COMPARED && (node = stw_search_next(&search)) != STW_NONE; compared++) {
        size_t free = stw_count_gpus(it->counter, it->sim, node).free;

        if (free < fewest) {
            fewest = free;
            best = node;
        }
    }
    return best;
}

static bool move_holders(trial *it, stw_node_id node, stw_freeable_node *freed)
{
    const stw_census *census = it->scene->census;

    if (!list_holders(it, node))
        return false;
    STW_EACH (pod, it->holders)
        stw_vacate(it->sim, *pod);
    STW_EACH (pod, it->holders) {
        stw_node_id target = fullest_target(it, *pod);

        if (target == STW_NONE)
            return false;
        stw_reserve_and_bind(it->sim, *pod, target, NULL);
        STW_PUSH(it->arena, freed->moves, (stw_move){census->pods[*pod]->key, census->nodes[target]->key});
    }

    stw_gpu_count count = stw_count_gpus(it->counter, it->sim, node);

    freed->gpus = count.total;
    return count.free == count.total;
}

static stw_ranking rank_partly_used(trial *it)
{
    stw_ranking candidates = {0};

    STW_EACH (node, it->counter->nodes) {
        stw_gpu_count count = stw_count_gpus(it->counter, it->sim, *node);

        if (!count.free || count.free == count.total || stw_takes_no_moves(it->scene, *node))
            continue;
        stw_set_bit(it->targets, *node);
        if (list_holders(it, *node))
            STW_PUSH(it->arena, candidates, (stw_ranked){it->holders.count << 32 | (count.total - count.free), *node});
    }
    stw_rank(it->arena, &candidates);
    return candidates;
}

void stw_find_freeable(stw_arena *arena, const stw_scene *scene, stw_simulation *sim, const stw_gpu_counter *counter,
                       stw_accelerators *accelerators)
{
    trial it = {arena, scene, sim, counter, .targets = STW_NEW(arena, uint64_t, sim->node_capacity / 64)};
    stw_ranking candidates = rank_partly_used(&it);
    stw_mark untouched = stw_trail_mark(sim);

    for (size_t index = 0; index < STW_MIN(candidates.count, MOST_TRIED) && accelerators->freeable.count < MOST_FREED;
         index++) {
        stw_node_id node = candidates.items[index].id;
        stw_freeable_node freed = {.node = scene->census->nodes[node]->key};
        stw_mark mark = stw_trail_mark(sim);

        stw_clear_bit(it.targets, node);
        if (move_holders(&it, node, &freed)) {
            STW_PUSH(arena, accelerators->freeable, freed);
        } else {
            stw_trail_undo(sim, mark);
            stw_set_bit(it.targets, node);
        }
    }
    stw_trail_undo(sim, untouched);
}
