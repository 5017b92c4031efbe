#include "kernel/simulation/warming.h"

#define MOST_PODS 128

/* Fewer than this stay in the cache unaided. */
#define MANY_CLASSES 2048

static void warm_class(const stw_class *class)
{
    __builtin_prefetch(&class->asks);
    __builtin_prefetch(&class->most_pods);
}

static void warm_demand(const stw_demand *demand)
{
    __builtin_prefetch(demand);
    __builtin_prefetch(demand + 1); /* its needs most often follow it */
}

void stw_warm_residents(const stw_snapshot *snapshot, stw_node_id node)
{
    if (snapshot->classes.count < MANY_CLASSES)
        return;
    STW_EACH_RESIDENT (pod, snapshot->census, node)
        warm_class(stw_class_of(snapshot, pod));
    STW_EACH_RESIDENT (pod, snapshot->census, node)
        warm_demand(stw_class_of(snapshot, pod)->holds);
}

static void warm_ties(const stw_class *class)
{
    warm_demand(class->asks);
    __builtin_prefetch(class->counted_in.items);
    __builtin_prefetch(&class->ties->taboos);
    __builtin_prefetch(&class->ties->waiting_claims);
    __builtin_prefetch(&class->ties->companions);
}

static void warm_counters(const stw_simulation *sim, const stw_class *class)
{
    __builtin_prefetch(class->ties->taboos.items);
    __builtin_prefetch(class->ties->spreads.items);
    STW_EACH (id, class->counted_in) {
        __builtin_prefetch(&sim->snapshot->counters.items[*id]);
        __builtin_prefetch(&sim->counts.occupied[*id]);
    }
}

static void warm_counts(const stw_simulation *sim, const stw_class *class)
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

void stw_warm_for_drain(const stw_simulation *sim, stw_node_id node)
{
    const stw_class *classes[MOST_PODS];
    size_t count = 0, tied = 0;

    if (sim->snapshot->classes.count < MANY_CLASSES)
        return;
    STW_EACH_POD_ON (pod, sim, node)
        if (count < MOST_PODS)
            warm_class(classes[count++] = stw_class_of(sim->snapshot, pod));
    for (size_t index = 0; index < count; index++) {
        warm_ties(classes[index]);
        if (classes[index]->filters || classes[index]->counted_in.count)
            classes[tied++] = classes[index];
    }
    for (size_t index = 0; index < tied; index++)
        warm_counters(sim, classes[index]);
    for (size_t index = 0; index < tied; index++)
        warm_counts(sim, classes[index]);
}
