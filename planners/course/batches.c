#include "planners/course/batches.h"

stw_batches stw_gather(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods)
{
    uint32_t *positions = STW_NEW(arena, uint32_t, snapshot->classes.count);
    stw_pod_id *sorted = STW_NEW(arena, stw_pod_id, pods->count);
    stw_batches batches = {0};
    uint32_t start = 0;

    STW_EACH (pod, *pods)
        positions[snapshot->class_ids[*pod]]++;
    for (stw_class_id id = 0; id < snapshot->classes.count; id++) {
        const stw_class *class = &snapshot->classes.items[id];
        uint32_t count = positions[id];

        if (count)
            STW_PUSH(arena, batches, (stw_batch){class, NULL, &sorted[start], count});
        positions[id] = start;
        start += count;
    }
    STW_EACH (pod, *pods)
        sorted[positions[snapshot->class_ids[*pod]]++] = *pod;
    stw_give_back(arena, positions, snapshot->classes.count * sizeof *positions);
    return batches;
}

void stw_compact(stw_batches *batches)
{
    size_t kept = 0;

    STW_EACH (batch, *batches)
        if (batch->count)
            batches->items[kept++] = *batch;
    batches->count = kept;
}

bool stw_must_be_apart(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_is_by_node(snapshot, conflict->counter) && stw_causes_conflict(class, conflict))
            return true;
    return false;
}
