#include "kernel/index/census.h"

#include "kernel/base/parallel.h"

/* What a pod points to is fetched so many pods before its turn. */
#define AHEAD ((size_t)12)

/* Each has a count for every node. */
#define MOST_SLICES 16

#define PLACES_A_TASK 8192

uint32_t *stw_new_ids(stw_arena *arena, size_t count)
{
    return memset(STW_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

int stw_by_id(const void *one, const void *other)
{
    return STW_ORDER(*(const uint32_t *)one, *(const uint32_t *)other);
}

stw_node_id stw_node_named(const stw_census *census, stw_str name)
{
    return (stw_node_id)STW_MAP_GET(&census->node_ids, name, 0).number - 1;
}

stw_pod_id stw_pod_named(const stw_census *census, stw_str key)
{
    size_t listed = stw_state_count(census->state, STW_PODS), low = 0, high = listed;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (stw_compare_text(census->listed[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < listed && census->listed[low]->key == key ? census->ids[low] : STW_NONE;
}

/* Numbering the pods is a counting sort by place: 0 for the pending ones, and then a node's id + 1. Each thread takes a
 * slice of the listed pods. */
typedef struct {
    uint32_t *next_ids; /* by place; before that, how many pods the slice has there */
    size_t next_run;    /* in the same way */
    size_t unfinished_pods, lost_pods, gated_pods;
    stw_str first_lost_pod, first_gated_pod;
} slice;

typedef struct {
    stw_census *census; /* its `ids` hold places at first */
    size_t slice_size;
    slice *slices;
    bool *starts_run; /* by listed pod */
} numbering;

/* STW_NONE for a pod that does not count. */
static uint32_t place_of(const stw_census *census, const stw_pod *pod, slice *tally)
{
    if (stw_pod_has(pod, STW_POD_TERMINAL))
        return STW_NONE;
    tally->unfinished_pods++;

    stw_str name = pod->node || census->nominees == STW_NOMINEES_WAIT ? pod->node : pod->details->nominated_node;
    uint32_t place = name ? (uint32_t)STW_MAP_GET(&census->node_ids, name, 0).number : 0;

    if (!pod->node && stw_pod_has(pod, STW_POD_GATED) && !stw_is_terminating(pod) && !tally->gated_pods++)
        tally->first_gated_pod = pod->key;
    if (!pod->node)
        return stw_is_terminating(pod) || stw_pod_has(pod, STW_POD_GATED) ? STW_NONE : place;
    if (!place && !tally->lost_pods++)
        tally->first_lost_pod = pod->key;
    return place ? place : STW_NONE;
}

static bool are_alike(const stw_pod *one, const stw_pod *other)
{
    return one->shape == other->shape && one->details == other->details && !one->node == !other->node &&
           (one->pin == other->pin || (one->node && stw_is_of_daemon_set(one))) &&
           (one->created == other->created || one->node || !one->details->scale_up_delay);
}

static void find_places(void *context, size_t first, size_t end, int worker)
{
    const numbering *work = context;
    const stw_census *census = work->census;
    slice tally = work->slices[first / work->slice_size];
    const stw_pod *previous = NULL;

    (void)worker;
    for (size_t index = first; index < end; index++) {
        const stw_pod *pod = census->listed[index];

        if (index + 2 * AHEAD < end) {
            stw_prefetch(census->listed[index + 2 * AHEAD]);
            stw_prefetch(census->listed[index + AHEAD]->details);
            stw_map_prefetch(&census->node_ids, (uintptr_t)census->listed[index + AHEAD]->node, 0);
        }

        uint32_t place = census->ids[index] = place_of(census, pod, &tally);

        if (place != STW_NONE) {
            tally.next_ids[place]++;
            tally.next_run += work->starts_run[index] = !previous || !are_alike(previous, pod);
        }
        previous = place == STW_NONE ? NULL : pod;
    }
    work->slices[first / work->slice_size] = tally;
}

/* Turns the slices' counts into their first ids and runs. */
static void sum_slices(stw_census *census, slice *slices, size_t count)
{
    for (size_t place = 0; place <= census->node_count; place++) {
        for (slice *each = slices; each < slices + count; each++) {
            uint32_t pods = each->next_ids[place];

            each->next_ids[place] = (uint32_t)census->pod_count;
            census->pod_count += pods;
        }
        census->starts[place] = (stw_pod_id)census->pod_count;
    }
    census->pending_count = census->starts[0];
    for (slice *each = slices; each < slices + count; each++) {
        census->runs.count += each->next_run;
        each->next_run = census->runs.count - each->next_run;
        census->unfinished_pods += each->unfinished_pods;
        census->first_lost_pod = census->lost_pods ? census->first_lost_pod : each->first_lost_pod;
        census->lost_pods += each->lost_pods;
        census->first_gated_pod = census->gated_pods ? census->first_gated_pod : each->first_gated_pod;
        census->gated_pods += each->gated_pods;
    }
}

static void give_ids(void *context, size_t first, size_t end, int worker)
{
    const numbering *work = context;
    const stw_census *census = work->census;
    slice own = work->slices[first / work->slice_size];

    (void)worker;
    for (size_t index = first; index < end; index++) {
        uint32_t place = census->ids[index];

        if (index + AHEAD < end && census->ids[index + AHEAD] != STW_NONE)
            stw_prefetch(&census->pods[own.next_ids[census->ids[index + AHEAD]]]);
        if (place == STW_NONE)
            continue;

        stw_pod_id id = census->ids[index] = own.next_ids[place]++;

        census->pods[id] = census->listed[index];
        if (work->starts_run[index])
            census->runs.items[own.next_run++] = (stw_pod_run){census->listed[index], (uint32_t)index, 0};
        census->runs.items[own.next_run - 1].count++;
    }
}

static void fill_homes(void *context, size_t first, size_t end, int worker)
{
    const stw_census *census = context;

    (void)worker;
    for (size_t place = first; place < end; place++)
        for (stw_pod_id pod = place ? census->starts[place - 1] : 0; pod < census->starts[place]; pod++)
            census->homes[pod] = (stw_node_id)place - 1;
}

static void number_pods(stw_arena *arena, stw_census *census, int threads)
{
    size_t listed = stw_state_count(census->state, STW_PODS), slices = (size_t)STW_MIN(threads, MOST_SLICES);
    numbering work = {census, listed / slices + 1, STW_NEW(arena, slice, slices), STW_NEW(arena, bool, listed)};

    for (size_t index = 0; index < slices; index++)
        work.slices[index].next_ids = STW_NEW(arena, uint32_t, census->node_count + 1);
    census->ids = STW_NEW(arena, stw_pod_id, listed);
    census->starts = STW_NEW(arena, stw_pod_id, census->node_count + 1);
    stw_parallel_ranges(threads, listed, work.slice_size, find_places, &work);
    sum_slices(census, work.slices, slices);
    census->pods = STW_NEW(arena, const stw_pod *, census->pod_count);
    census->homes = STW_NEW(arena, stw_node_id, census->pod_count);
    census->runs.items = STW_NEW(arena, stw_pod_run, census->runs.capacity = census->runs.count);
    stw_parallel_ranges(threads, listed, work.slice_size, give_ids, &work);
    stw_parallel_ranges(threads, census->node_count + 1, PLACES_A_TASK, fill_homes, census);
}

static void number_nodes(stw_arena *arena, stw_census *census)
{
    census->node_count = stw_state_count(census->state, STW_NODES);
    census->nodes = (const stw_node **)stw_state_sorted(arena, census->state, STW_NODES);
    stw_map_reserve(arena, &census->node_ids, census->node_count);
    for (size_t node = 0; node < census->node_count; node++) {
        if (node + AHEAD < census->node_count)
            stw_map_prefetch(&census->node_ids, (uintptr_t)census->nodes[node + AHEAD]->key, 0);
        STW_MAP_AT(arena, &census->node_ids, census->nodes[node]->key, 0)->number = node + 1;
    }
}

const stw_census *stw_census_take(stw_arena *arena, const stw_state *state, stw_nominee_rule nominees, int threads)
{
    stw_census *census = STW_NEW(arena, stw_census, 1);

    census->state = state;
    census->nominees = nominees;
    number_nodes(arena, census);
    census->listed = (const stw_pod **)stw_state_sorted(arena, state, STW_PODS);
    number_pods(arena, census, stw_useful_threads(state, threads));
    return census;
}
