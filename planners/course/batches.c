#include "planners/course/batches.h"

stw_batches stw_gather(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods)
{
    uint32_t *positions = STW_NEW(arena, uint32_t, snapshot->classes.count);
    stw_pod_id *sorted = STW_NEW(arena, stw_pod_id, pods->count);
    uint64_t *has_pods = STW_NEW(arena, uint64_t, stw_words_for(snapshot->classes.count));
    stw_batches batches = {0};
    uint32_t start = 0, classes = 0;

    STW_EACH (pod, *pods) {
        classes += !positions[snapshot->class_ids[*pod]]++;
        stw_set_bit(has_pods, snapshot->class_ids[*pod]);
    }
    STW_RESERVE(arena, batches, classes);
    for (size_t word = 0; word < stw_words_for(snapshot->classes.count); word++) {
        STW_EACH_BIT (id, has_pods[word], 64 * word) {
            uint32_t count = positions[id];

            STW_PUSH(arena, batches, (stw_batch){&snapshot->classes.items[id], .pods = &sorted[start], .count = count});
            positions[id] = start;
            start += count;
        }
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

stw_batches stw_without_nodes(stw_arena *arena, const stw_simulation *sim, const stw_batches *batches)
{
    stw_batches left = {0};

    STW_EACH (batch, *batches) {
        stw_pod_ids pods = {0};

        for (const stw_pod_id *pod = batch->pods; pod < batch->pods + batch->count; pod++)
            if (sim->nodes[*pod] == STW_NONE)
                STW_PUSH(arena, pods, *pod);
        if (pods.count)
            STW_PUSH(arena, left, (stw_batch){batch->class, .pods = pods.items, .count = (uint32_t)pods.count});
    }
    return left;
}

/* The counter by which the class keeps its own pods off a node, or STW_NONE. */
static stw_counter_id own_conflict(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_is_by_node(snapshot, conflict->counter) && stw_causes_conflict(class, conflict))
            return conflict->counter;
    return STW_NONE;
}

bool stw_must_be_apart(const stw_snapshot *snapshot, const stw_class *class)
{
    return own_conflict(snapshot, class) != STW_NONE;
}

stw_counter_id stw_followed_by(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (counter, class->constraints->affinity_counters)
        if (stw_is_by_node(snapshot, *counter))
            return *counter;
    return STW_NONE;
}

stw_ration stw_ration_of(const stw_snapshot *snapshot, const stw_class *class)
{
    stw_counter_id conflict = own_conflict(snapshot, class);
    stw_ration ration = {conflict == STW_NONE ? UINT32_MAX : 1, conflict};

    STW_EACH (rule, class->constraints->spreads) {
        uint32_t times = stw_is_by_node(snapshot, rule->pods) ? stw_times_counted(class, rule->pods) : 0;

        if (times && (uint32_t)rule->max_skew / times < ration.pods)
            ration = (stw_ration){(uint32_t)rule->max_skew / times, rule->pods};
    }
    return ration;
}
