#include "planners/answers/fragmentation.h"

#include "kernel/search/search.h"
#include "planners/answers/freeing.h"

typedef struct {
    stw_arena *arena;
    const stw_simulation *sim;
    stw_gpu_counter counter;
    STW_LIST(const stw_class *) wanting; /* the pending classes that ask for GPUs, less those that repeat one */
    size_t *free;                        /* by node */
    uint64_t *unexplained;               /* the nodes with free GPUs that are yet to get a verdict */
} survey;

static void find_wanting(survey *it, const stw_pod_ids *homeless)
{
    const stw_class *last = NULL;
    stw_map seen = {0};

    STW_EACH (pod, *homeless) {
        const stw_class *class = stw_class_of(it->sim->snapshot, *pod);
        bool is_plain = stw_needs_only_room_and_devices(class);

        if (class != last && stw_asks_for_gpus(&it->counter, class) &&
            !STW_MAP_AT(it->arena, &seen, is_plain ? (const void *)class->asks : class, class->reach)->number++)
            STW_PUSH(it->arena, it->wanting, class);
        last = class;
    }
}

/* What is left of a class when the reason, and those before it, are set aside. */
static stw_class excused_from(const stw_class *class, stw_idle_reason reason, stw_demand *demand)
{
    stw_class bare = stw_without_constraints(class);

    *demand = (stw_demand){0};
    if (reason == STW_NO_CPU_OR_MEMORY) {
        demand->needs.items = class->asks->others.items;
        demand->needs.count = class->asks->others.count;
    }
    bare.filters = 0;
    bare.asks = reason == STW_OTHER_CONSTRAINT ? class->asks : demand;
    return bare;
}

/* Explains the nodes that take the class. */
static void explain_fitting(survey *it, const stw_class *class)
{
    stw_search search;

    stw_search_start(&search, it->sim, class,
                     (stw_area){.end = (stw_node_id)it->sim->snapshot->node_count, it->unexplained});
    for (stw_node_id node; (node = stw_search_next(&search)) != STW_NONE;)
        stw_clear_bit(it->unexplained, node);
}

/* The nodes that would take some pod but for this reason. */
static stw_idle_gpus idle_for(survey *it, stw_idle_reason reason)
{
    const stw_census *census = it->sim->snapshot->census;
    size_t words = stw_words_for(census->node_count);
    const uint64_t *before = STW_COPY(it->arena, it->unexplained, words);
    stw_idle_gpus idle = {.reason = reason};
    stw_map seen = {0};

    STW_EACH (class, it->wanting) {
        stw_demand demand;
        stw_class excused = excused_from(*class, reason, &demand);

        if (!STW_MAP_AT(it->arena, &seen, excused.reach, reason == STW_WHOLE_NODE_NEEDED ? NULL : (*class)->asks)
                 ->number++)
            explain_fitting(it, &excused);
    }
    for (size_t word = 0; word < words; word++) {
        STW_EACH_BIT (node, reason == STW_NO_PENDING_POD ? before[word] : before[word] & ~it->unexplained[word],
                      64 * word) {
            idle.gpus += it->free[node];
            STW_PUSH(it->arena, idle.nodes, census->nodes[node]->key);
        }
    }
    return idle;
}

const stw_accelerators *stw_survey_accelerators(stw_arena *arena, const stw_scene *scene, stw_simulation *sim,
                                                const stw_pod_ids *homeless)
{
    survey it = {arena, sim, .counter = stw_start_counting_gpus(arena, scene->snapshot)};

    if (!it.counter.nodes.count)
        return NULL;

    stw_accelerators *all = STW_NEW(arena, stw_accelerators, 1);

    it.free = STW_NEW(arena, size_t, scene->census->node_count);
    it.unexplained = STW_NEW(arena, uint64_t, sim->node_capacity / 64);
    STW_EACH (node, it.counter.nodes) {
        stw_gpu_count count = stw_count_gpus(&it.counter, sim, *node);

        all->total += count.total;
        all->free += it.free[*node] = count.free;
        all->free_nodes += count.free == count.total;
        if (count.free)
            stw_set_bit(it.unexplained, *node);
    }
    find_wanting(&it, homeless);
    STW_EACH (class, it.wanting)
        explain_fitting(&it, *class);
    for (stw_idle_reason reason = 0; reason < STW_IDLE_REASON_COUNT; reason++) {
        stw_idle_gpus idle = idle_for(&it, reason);

        if (idle.gpus)
            STW_PUSH(arena, all->unusable, idle);
    }
    stw_find_freeable(arena, scene, sim, &it.counter, all);
    return all;
}
