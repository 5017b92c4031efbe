#include "planners/course/providers.h"

/* The batches that are counted in one counter, as far as the walk has yet to visit them. */
typedef struct {
    stw_numbers batches;
    size_t visited;
} providers;

/* All of a class's affinity counters count the same pods, so the first stands for them. */
static providers *providers_of(const stw_map *by_counter, const stw_class *class)
{
    const stw_constraints *constraints = class->constraints;

    return constraints->affinity_counters.count
               ? STW_MAP_GET(by_counter, constraints->affinity_counters.items[0], 0).pointer
               : NULL;
}

static stw_map index_providers(stw_arena *arena, const stw_batches *batches)
{
    stw_map by_counter = {0};

    STW_EACH (batch, *batches)
        if (batch->class->constraints->affinity_counters.count && !providers_of(&by_counter, batch->class))
            STW_MAP_AT(arena, &by_counter, batch->class->constraints->affinity_counters.items[0], 0)->pointer =
                STW_NEW(arena, providers, 1);
    for (uint32_t index = 0; by_counter.count && index < batches->count; index++) {
        STW_EACH (counter, batches->items[index].class->counted_in) {
            providers *known = STW_MAP_GET(&by_counter, *counter, 0).pointer;

            if (known)
                STW_PUSH(arena, known->batches, index);
        }
    }
    return by_counter;
}

/* Returns whether the batch is new to the walk. */
static bool meet(bool *is_met, uint32_t batch)
{
    bool is_new = !is_met[batch];

    is_met[batch] = true;
    return is_new;
}

/* A depth-first walk with a stack of its own, since a chain may be as long as the cluster. */
void stw_put_providers_first(stw_arena *arena, stw_batches *batches)
{
    stw_map by_counter = index_providers(arena, batches);

    if (!by_counter.count)
        return;

    const stw_batch *given = STW_COPY(arena, batches->items, batches->count);
    bool *is_met = STW_NEW(arena, bool, batches->count);
    stw_numbers path = {0};
    size_t done = 0;

    for (uint32_t root = 0; root < batches->count; root++) {
        if (meet(is_met, root))
            STW_PUSH(arena, path, root);
        while (path.count) {
            const stw_batch *batch = &given[path.items[path.count - 1]];
            providers *wanted = providers_of(&by_counter, batch->class);

            if (!wanted || wanted->visited == wanted->batches.count) {
                batches->items[done++] = *batch;
                path.count--;
            } else if (meet(is_met, wanted->batches.items[wanted->visited++])) {
                STW_PUSH(arena, path, wanted->batches.items[wanted->visited - 1]);
            }
        }
    }
}
