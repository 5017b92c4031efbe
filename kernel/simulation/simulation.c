#include "kernel/simulation/simulation.h"

#include "kernel/base/parallel.h"
#include "kernel/simulation/changes.h"
#include "kernel/simulation/prefetch.h"

#define NODES_A_TASK 128

/* How far ahead counting fetches what it will need. */
#define RUNS_AHEAD 4
#define PODS_AHEAD 8

static void count(stw_simulation *sim, stw_counter_id id, stw_node_id node, int change)
{
    const stw_counter *counter = &sim->snapshot->counters.items[id];
    uint32_t domain = stw_domain_of(sim, counter->topology, node);

    if (counter->heeds_cordons && node < sim->snapshot->node_count && stw_has_bit(sim->cordoned, node))
        return;
    if (domain != STW_NONE && (!counter->scope || stw_set_has(counter->scope, sim->models[node])))
        stw_counts_change(sim->arena, &sim->counts, sim->snapshot, id, node, domain, change);
}

/* Neither an amount nor a shortfall passes STW_GREATEST_AMOUNT, so this cannot wrap. */
static inline void take_amount(stw_simulation *sim, uint32_t resource, stw_node_id node, int64_t amount)
{
    if ((sim->free[resource][node] -= amount) < -STW_GREATEST_AMOUNT)
        stw_fail("Node %s: the sum of its pods' requests for %s overflows",
                 sim->snapshot->models[sim->models[node]]->key, sim->snapshot->resources.items[resource]);
}

/* The columns of devices follow the allocations instead. */
static inline void take_room(stw_simulation *sim, const stw_class *class, stw_node_id node, int change)
{
    const stw_demand *holds = class->holds;

    take_amount(sim, STW_CPU, node, change * holds->cpu);
    take_amount(sim, STW_MEMORY, node, change * holds->memory);
    sim->free[STW_POD_SLOTS][node] -= change;
    STW_EACH (need, holds->others)
        if (need->resource < sim->snapshot->first_device_column)
            take_amount(sim, need->resource, node, change * need->amount);
}

static void occupy(stw_simulation *sim, const stw_class *class, stw_node_id node, int change)
{
    take_room(sim, class, node, change);
    STW_EACH (counter, class->counted_in)
        count(sim, *counter, node, change);
    if (class->shares_claims)
        stw_count_claim_users(sim, class, change);
}

static stw_pod_id *link_after(stw_simulation *sim, stw_node_id node, stw_pod_id predecessor)
{
    return predecessor == STW_NONE ? &sim->first_resident[node] : &sim->next_resident[predecessor];
}

static void arrive(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_pod_id predecessor)
{
    stw_pod_id *link = link_after(sim, node, predecessor);

    sim->next_resident[pod] = *link;
    *link = pod;
    sim->nodes[pod] = node;
    occupy(sim, stw_class_of(sim->snapshot, pod), node, 1);
}

static void leave(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_pod_id predecessor)
{
    *link_after(sim, node, predecessor) = sim->next_resident[pod];
    sim->nodes[pod] = STW_NONE;
    occupy(sim, stw_class_of(sim->snapshot, pod), node, -1);
}

/* Makes a node present or absent, with the pods that its template gives it. */
static void count_node(stw_simulation *sim, stw_node_id node, int change)
{
    const stw_snapshot *snapshot = sim->snapshot;

    (change > 0 ? stw_set_bit : stw_clear_bit)(sim->present, node);
    STW_EACH (counter, snapshot->node_counters_of[sim->models[node]])
        count(sim, *counter, node, change);
    if (node < snapshot->node_count)
        return;

    size_t template = stw_template_of(sim, node);

    if (snapshot->devices && change > 0)
        stw_add_site(sim->arena, &sim->holdings, sim->models[node]);
    else if (snapshot->devices)
        stw_drop_site(&sim->holdings, sim->models[node]);
    for (size_t pod = 0; pod < snapshot->templates.items[template].pods.count; pod++)
        occupy(sim, &snapshot->classes.items[snapshot->template_class_ids[template][pod]], node, change);
}

/* Takes a node of the census out, or puts it back. */
static void count_removed(stw_simulation *sim, stw_node_id node, int change)
{
    const stw_snapshot *snapshot = sim->snapshot;

    (change > 0 ? stw_set_bit : stw_clear_bit)(sim->present, node);
    STW_EACH (counter, snapshot->node_counters_of[node])
        if (!snapshot->options.keeps_drained_nodes || snapshot->counters.items[*counter].heeds_cordons)
            count(sim, *counter, node, change);
}

/* Counts the node and its pods wherever a cordon would keep them out. */
static void count_uncordoned(stw_simulation *sim, stw_node_id node, int change)
{
    const stw_counter *counters = sim->snapshot->counters.items;

    STW_EACH (counter, sim->snapshot->node_counters_of[node])
        if (counters[*counter].heeds_cordons)
            count(sim, *counter, node, change);
    STW_EACH_POD_ON (pod, sim, node)
        STW_EACH (counter, stw_class_of(sim->snapshot, pod)->counted_in)
            if (counters[*counter].heeds_cordons)
                count(sim, *counter, node, change);
}

void stw_bind(stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    record(sim, (stw_change){BOUND, pod, node, STW_NONE});
    arrive(sim, pod, node, STW_NONE);
}

/* Until its neighbours leave, a pod that has never moved comes after the one whose id is one less. */
static stw_pod_id predecessor_of(const stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    stw_pod_id predecessor = STW_NONE;

    if (pod && sim->next_resident[pod - 1] == pod && sim->nodes[pod - 1] == node)
        return pod - 1;
    for (stw_pod_id each = sim->first_resident[node]; each != pod; each = sim->next_resident[each])
        predecessor = each;
    return predecessor;
}

void stw_unbind(stw_simulation *sim, stw_pod_id pod)
{
    stw_prefetch(stw_class_of(sim->snapshot, pod));

    stw_node_id node = sim->nodes[pod];
    stw_pod_id predecessor = predecessor_of(sim, pod, node);

    record(sim, (stw_change){UNBOUND, pod, node, predecessor});
    leave(sim, pod, node, predecessor);
}

void stw_vacate(stw_simulation *sim, stw_pod_id pod)
{
    stw_unbind(sim, pod);
    stw_free_devices(sim, pod);
}

void stw_hold_room(stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    record(sim, (stw_change){.kind = ROOM_HELD, pod, node});
    take_room(sim, stw_class_of(sim->snapshot, pod), node, 1);
}

void stw_release_room(stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    record(sim, (stw_change){.kind = ROOM_RELEASED, pod, node});
    take_room(sim, stw_class_of(sim->snapshot, pod), node, -1);
}

static void store(stw_simulation *sim, const stw_pvc_record *claim, stw_node_id node, int change)
{
    const stw_storage_pool *pool = node == STW_NONE ? NULL : stw_pool_for(claim, sim->models[node]);

    if (pool)
        STW_MAP_AT(sim->arena, &sim->stored, pool, pool->is_per_node ? node : 0)->number +=
            (size_t)change * (size_t)claim->claim->terms.size;
}

static void set_binding(stw_simulation *sim, uint32_t claim, stw_pvc_binding binding)
{
    const stw_volume_record *volume = binding.volume ? binding.volume : sim->bindings[claim].volume;

    if (volume && volume->rank != STW_NONE)
        sim->volume_taken[volume->rank] = binding.volume != NULL;
    store(sim, sim->snapshot->storage.waiting.items[claim], sim->bindings[claim].provisioned_on, -1);
    store(sim, sim->snapshot->storage.waiting.items[claim], binding.provisioned_on, 1);
    sim->bindings[claim] = binding;
}

void stw_bind_pvc(stw_simulation *sim, const stw_pvc_record *claim, const stw_volume_record *volume, stw_node_id node)
{
    record(sim, (stw_change){.kind = PVC_BOUND, claim->number, sim->bindings[claim->number].provisioned_on});
    set_binding(sim, claim->number, (stw_pvc_binding){volume, volume ? STW_NONE : node});
}

static void *widen(stw_arena *arena, const void *column, size_t count, size_t capacity, size_t size)
{
    void *wider = stw_allocate(arena, capacity, size);

    return count ? memcpy(wider, column, count * size) : wider;
}

/* Gives the simulation columns of its own, with room for this many nodes. */
static void allocate_columns(stw_simulation *sim, size_t capacity)
{
    size_t resources = sim->snapshot->resources.count, count = sim->node_count;

    capacity = sim->node_capacity = 64 * stw_words_for(capacity);
    sim->present = widen(sim->arena, sim->present, stw_words_for(count), capacity / 64, sizeof *sim->present);
    sim->models = widen(sim->arena, sim->models, count, capacity, sizeof *sim->models);
    sim->first_resident = widen(sim->arena, sim->first_resident, count, capacity, sizeof *sim->first_resident);
    sim->free = widen(sim->arena, sim->free, sim->free ? resources : 0, resources, sizeof *sim->free);
    for (size_t resource = 0; resource < resources; resource++)
        sim->free[resource] = widen(sim->arena, sim->free[resource], count, capacity, sizeof **sim->free);
}

static stw_node_id append_node(stw_simulation *sim, stw_model_id model)
{
    if (sim->node_count == sim->node_capacity)
        allocate_columns(sim, 2 * sim->node_capacity);

    stw_node_id node = (stw_node_id)sim->node_count++;

    sim->models[node] = model;
    sim->first_resident[node] = STW_NONE;
    for (size_t resource = 0; resource < sim->snapshot->resources.count; resource++)
        sim->free[resource][node] = sim->snapshot->allocatable[resource][model];
    count_node(sim, node, 1);
    return node;
}

stw_node_id stw_add_node(stw_simulation *sim, size_t template)
{
    record(sim, (stw_change){.kind = NODE_ADDED, .node = (stw_node_id)sim->node_count});
    return append_node(sim, stw_model_of_template(sim->snapshot, template));
}

void stw_remove_node(stw_simulation *sim, stw_node_id node)
{
    while (sim->first_resident[node] != STW_NONE)
        stw_vacate(sim, sim->first_resident[node]);
    record(sim, (stw_change){.kind = NODE_REMOVED, .node = node});
    count_removed(sim, node, -1);
}

void stw_cordon(stw_simulation *sim, stw_node_id node)
{
    if (!sim->snapshot->heeds_cordons || stw_has_bit(sim->cordoned, node))
        return;
    record(sim, (stw_change){.kind = NODE_CORDONED, .node = node});
    count_uncordoned(sim, node, -1);
    stw_set_bit(sim->cordoned, node);
}

void stw_trail_undo(stw_simulation *sim, stw_mark mark)
{
    while (sim->trail.count > mark) {
        stw_change change = sim->trail.items[--sim->trail.count];

        switch (change.kind) {
        case BOUND:
            leave(sim, change.subject, change.node, STW_NONE);
            break;
        case UNBOUND:
            arrive(sim, change.subject, change.node, change.predecessor);
            break;
        case ROOM_HELD:
        case ROOM_RELEASED:
            take_room(sim, stw_class_of(sim->snapshot, change.subject), change.node, change.kind == ROOM_HELD ? -1 : 1);
            break;
        case PVC_BOUND:
            set_binding(sim, change.subject, (stw_pvc_binding){NULL, change.node});
            break;
        case NODE_ADDED:
            count_node(sim, change.node, -1);
            sim->node_count--;
            break;
        case NODE_CORDONED:
            stw_clear_bit(sim->cordoned, change.node);
            count_uncordoned(sim, change.node, 1);
            break;
        case NODE_REMOVED:
            count_removed(sim, change.node, 1);
            break;
        case DEVICES_ALLOCATED:
        case DEVICES_FREED:
        case DEVICES_ABANDONED:
            stw_undo_allocation(sim, change);
            break;
        }
    }
}

static void prefetch_run(const stw_snapshot *snapshot, size_t number)
{
    const stw_census *census = snapshot->census;
    const stw_pod_run *run = &census->runs.items[number];
    const stw_class *class = &snapshot->classes.items[snapshot->run_class_ids[number]];

    STW_EACH (counter, class->counted_in)
        stw_prefetch(&snapshot->counters.items[*counter]);
    for (uint32_t index = run->start; class->counted_in.count && index < run->start + run->count; index++)
        if (census->ids[index] != STW_NONE)
            stw_prefetch(&census->homes[census->ids[index]]);
}

static void count_run(stw_simulation *sim, stw_counter_id id, const stw_pod_id *pods, size_t length)
{
    const stw_node_id *homes = sim->snapshot->census->homes;

    for (size_t index = 0; index < length; index++) {
        if (index + PODS_AHEAD < length)
            stw_prefetch_count(sim, id, homes[pods[index + PODS_AHEAD]]);
        count(sim, id, homes[pods[index]], 1);
    }
}

/* By name, since replicas share their counters. */
static void count_residents(stw_simulation *sim)
{
    const stw_snapshot *snapshot = sim->snapshot;
    const stw_census *census = snapshot->census;

    for (size_t number = 0; snapshot->counters.count && number < census->runs.count; number++) {
        const stw_pod_run *run = &census->runs.items[number];
        const stw_pod_id *ids = &census->ids[run->start];
        const stw_class *class = &snapshot->classes.items[snapshot->run_class_ids[number]];

        if (number + RUNS_AHEAD < census->runs.count)
            prefetch_run(snapshot, number + RUNS_AHEAD);
        if (!class->counted_in.count || *ids < census->pending_count || class->is_expendable)
            continue;
        STW_EACH (counter, class->counted_in)
            count_run(sim, *counter, ids, run->count);
    }
}

static void seat_residents(stw_simulation *sim, stw_node_id node)
{
    stw_pod_id *link = &sim->first_resident[node];

    stw_prefetch_residents(sim->snapshot, node);
    STW_EACH_RESIDENT (pod, sim->snapshot->census, node) {
        const stw_class *class = stw_class_of(sim->snapshot, pod);

        sim->nodes[pod] = class->is_expendable ? STW_NONE : node;
        if (class->is_expendable)
            continue;
        take_room(sim, class, node, 1);
        *link = pod;
        link = &sim->next_resident[pod];
    }
    *link = STW_NONE;
}

/* The first task fills the counters, and each of the others some nodes' columns. */
static void fill_part(void *context, size_t task, int worker)
{
    stw_simulation *sim = context;

    (void)worker;
    if (task == 0)
        count_residents(sim);
    else
        for (size_t node = (task - 1) * NODES_A_TASK; node < STW_MIN(task * NODES_A_TASK, sim->node_count); node++)
            seat_residents(sim, (stw_node_id)node);
}

stw_simulation *stw_simulation_create(stw_arena *arena, const stw_snapshot *snapshot)
{
    const stw_census *census = snapshot->census;
    stw_simulation *sim = STW_NEW(arena, stw_simulation, 1);

    *sim = (stw_simulation){
        .snapshot = snapshot,
        .arena = arena,
        .cordoned = STW_NEW(arena, uint64_t, stw_words_for(snapshot->node_count)),
        .nodes = STW_NEW(arena, stw_node_id, census->pod_count),
        .next_resident = STW_NEW(arena, stw_pod_id, census->pod_count),
        .bindings = STW_NEW(arena, stw_pvc_binding, snapshot->storage.waiting.count),
        .volume_taken = STW_NEW(arena, bool, snapshot->storage.free_volumes),
    };
    for (size_t claim = 0; claim < snapshot->storage.waiting.count; claim++)
        sim->bindings[claim].provisioned_on = STW_NONE;
    stw_counts_start(arena, &sim->counts, snapshot);
    allocate_columns(sim, snapshot->node_count + 1);
    for (stw_node_id node = 0; node < snapshot->node_count; node++)
        append_node(sim, node);
    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        sim->nodes[pod] = STW_NONE;
    stw_parallel_for(snapshot->options.threads, 1 + (snapshot->node_count + NODES_A_TASK - 1) / NODES_A_TASK, fill_part,
                     sim);
    if (snapshot->devices)
        stw_start_allocations(sim);
    return sim;
}

stw_simulation *stw_simulation_copy(stw_arena *arena, const stw_simulation *sim)
{
    const stw_snapshot *snapshot = sim->snapshot;
    stw_simulation *copy = STW_COPY(arena, sim, 1);

    copy->arena = arena;
    allocate_columns(copy, sim->node_count + 1);
    copy->cordoned = STW_COPY(arena, sim->cordoned, stw_words_for(snapshot->node_count));
    copy->stored.slots = sim->stored.count ? STW_COPY(arena, sim->stored.slots, sim->stored.capacity) : NULL;
    copy->nodes = STW_COPY(arena, sim->nodes, snapshot->census->pod_count);
    copy->next_resident = STW_COPY(arena, sim->next_resident, snapshot->census->pod_count);
    copy->counts = stw_counts_copy(arena, &sim->counts, snapshot);
    copy->bindings = STW_COPY(arena, sim->bindings, snapshot->storage.waiting.count);
    copy->volume_taken = STW_COPY(arena, sim->volume_taken, snapshot->storage.free_volumes);
    if (snapshot->devices)
        copy->holdings = stw_copy_holdings(arena, sim->holdings);
    memset(&copy->trail, 0, sizeof copy->trail);
    return copy;
}
