#include "kernel/simulation/prefetch.h"

#define MOST_PODS 128
#define IDS_A_LINE 14 /* a cache line has 16, but a node's may begin anywhere in one */

/* Fewer than this stay in the cache unaided. */
#define MANY_CLASSES 2048

static void prefetch_class(const stw_class *class)
{
    stw_prefetch(&class->asks);
    stw_prefetch(&class->is_expendable);
}

static void prefetch_demand(const stw_demand *demand)
{
    stw_prefetch(demand);
    stw_prefetch(demand + 1); /* its needs most often follow it */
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
    stw_prefetch(class->counted_in.items);
    stw_prefetch(&class->constraints->conflicts);
    stw_prefetch(&class->constraints->waiting_pvcs);
    stw_prefetch(&class->constraints->affinity_counters);
}

static void prefetch_counters(const stw_simulation *sim, const stw_class *class)
{
    stw_prefetch(class->constraints->conflicts.items);
    stw_prefetch(class->constraints->spreads.items);
    STW_EACH (id, class->counted_in) {
        stw_prefetch(&sim->snapshot->counters.items[*id]);
        stw_prefetch(&sim->counts.occupied[*id]);
    }
}

void stw_prefetch_count(const stw_simulation *sim, stw_counter_id id, stw_node_id node)
{
    const stw_counter *counter = &sim->snapshot->counters.items[id];

    if (counter->counting == STW_COUNTED_BY_ROLL) {
        stw_prefetch(&sim->counts.rolls[counter->offset]);
        stw_prefetch(&sim->counts.rolls[counter->offset + counter->most_pods - 1]);
    } else if (counter->counting == STW_COUNTED_DENSELY) {
        stw_prefetch(&sim->counts.dense[counter->offset]);
    } else if (stw_has_table(counter)) {
        stw_count_table table = stw_table_of(&sim->counts, counter);

        stw_prefetch(&table.items[stw_home_in(table, id, stw_domain_of(sim, counter->topology, node))]);
    }
    if (counter->is_mapped)
        stw_map_prefetch(&sim->counts.maps, (uint64_t)id << 32 | node / 64, 1);
}

static void prefetch_counts(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH (id, class->counted_in)
        stw_prefetch_count(sim, *id, node);
}

static void prefetch_node(const stw_simulation *sim, stw_node_id node)
{
    stw_prefetch(&sim->first_resident[node]);
    stw_prefetch(&sim->models[node]);
    for (size_t resource = 0; resource < STW_FIRST_OTHER_RESOURCE; resource++)
        stw_prefetch(&sim->free[resource][node]);
}

void stw_prefetch_landing(const stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    prefetch_node(sim, node);
    if (sim->snapshot->classes.count >= MANY_CLASSES)
        prefetch_counts(sim, stw_class_of(sim->snapshot, pod), node);
}

void stw_prefetch_pod_ids(const stw_simulation *sim, stw_node_id node)
{
    const stw_snapshot *snapshot = sim->snapshot;

    prefetch_node(sim, node);
    for (stw_pod_id pod = snapshot->census->starts[node]; pod < snapshot->census->starts[node + 1]; pod += IDS_A_LINE) {
        stw_prefetch(&snapshot->class_ids[pod]);
        stw_prefetch(&sim->nodes[pod]);
        stw_prefetch(&sim->next_resident[pod]);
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
        prefetch_counts(sim, classes[index], node);
}
