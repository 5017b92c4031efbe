#include "kernel/simulation/prefetch.h"

#define MOST_PODS 128

/* Fewer than this stay in the cache unaided. */
#define MANY_CLASSES 2048

static void prefetch_class(const stw_class *class)
{
    __builtin_prefetch(&class->asks);
    __builtin_prefetch(&class->is_expendable);
}

static void prefetch_demand(const stw_demand *demand)
{
    __builtin_prefetch(demand);
    __builtin_prefetch(demand + 1); /* its needs most often follow it */
}

void stw_prefetch_residents(const stw_snapshot *snapshot, stw_node_id node)
{
    if (snapshot->classes.count < MANY_CLASSES)
        return;
    STW_EACH_RESIDENT (pod, snapshot->census, node)
        prefetch_class(stw_class_of(snapshot, pod));
    STW_EACH_RESIDENT (pod, snapshot->census, node)
        prefetch_demand(stw_class_of(snapshot, pod)->holds);
}

static void prefetch_constraints(const stw_class *class)
{
    prefetch_demand(class->asks);
    __builtin_prefetch(class->counted_in.items);
    __builtin_prefetch(&class->constraints->conflicts);
    __builtin_prefetch(&class->constraints->waiting_pvcs);
    __builtin_prefetch(&class->constraints->affinity_counters);
}

static void prefetch_counters(const stw_simulation *sim, const stw_class *class)
{
    __builtin_prefetch(class->constraints->conflicts.items);
    __builtin_prefetch(class->constraints->spreads.items);
    STW_EACH (id, class->counted_in) {
        __builtin_prefetch(&sim->snapshot->counters.items[*id]);
        __builtin_prefetch(&sim->counts.occupied[*id]);
    }
}

static void prefetch_counts(const stw_simulation *sim, const stw_class *class)
{
    STW_EACH (id, class->counted_in) {
        const stw_counter *counter = &sim->snapshot->counters.items[*id];

        if (counter->counting == STW_COUNTED_BY_ROLL) {
            __builtin_prefetch(&sim->counts.rolls[counter->offset]);
            __builtin_prefetch(&sim->counts.rolls[counter->offset + counter->most_pods - 1]);
        } else if (counter->counting == STW_COUNTED_DENSELY) {
            __builtin_prefetch(&sim->counts.dense[counter->offset]);
        }
    }
}

void stw_prefetch_for_drain(const stw_simulation *sim, stw_node_id node)
{
    const stw_class *classes[MOST_PODS];
    size_t count = 0, constrained = 0;

    if (sim->snapshot->classes.count < MANY_CLASSES)
        return;
    STW_EACH_POD_ON (pod, sim, node)
        if (count < MOST_PODS)
            prefetch_class(classes[count++] = stw_class_of(sim->snapshot, pod));
    for (size_t index = 0; index < count; index++) {
        prefetch_constraints(classes[index]);
        if (classes[index]->filters || classes[index]->counted_in.count)
            classes[constrained++] = classes[index];
    }
    for (size_t index = 0; index < constrained; index++)
        prefetch_counters(sim, classes[index]);
    for (size_t index = 0; index < constrained; index++)
        prefetch_counts(sim, classes[index]);
}
