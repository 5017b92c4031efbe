/* What only large clusters reach: skipping in searches, hashed counts and parallel steps. The conformance cases' nodes
 * and pods are copied until they are large enough. */
#include "kernel/base/rank.h"
#include "kernel/search/search.h"
#include "planners/scene/scene.h"
#include "tests/unit/cases.h"

#define NODES 300
#define PODS 4100

static stw_str name_of_copy(trial *it, stw_interner *interner, stw_str name, size_t copy)
{
    return name && copy ? stw_intern_text(interner, stw_format(&it->arena, "%s-%zu", name, copy)) : name;
}

/* Whether a few of it on one node would overflow a sum, which is refused. */
static bool is_vast(const stw_pod *pod)
{
    STW_EACH_OF (each, stw_held_by(pod))
        if (each->amount > STW_GREATEST_AMOUNT / PODS)
            return true;
    return false;
}

/* Each node's copies keep its labels, and so share its hostname. A pod's copies are strewn over them. */
static stw_state swollen_state(trial *it, size_t nodes, size_t pods)
{
    stw_state small = read_state(it, stw_interner_create()), large = {.interner = small.interner};
    size_t node_copies = nodes / (stw_state_count(&small, STW_NODES) + 1) + 1;
    size_t pod_copies = pods / STW_MAX(stw_state_count(&small, STW_PODS), 1) + 1;

    stw_state_merge(&large, &small);
    STW_EACH_ROW (stw_node, node, &small, STW_NODES) {
        for (size_t copy = 1; copy < node_copies; copy++) {
            stw_node row = *node;

            row.key = name_of_copy(it, small.interner, node->key, copy);
            stw_state_put(&large, STW_NODES, &row);
        }
    }
    STW_EACH_ROW (stw_pod, pod, &small, STW_PODS) {
        if (is_vast(pod))
            stw_state_delete(&large, STW_PODS, pod->key);
        for (size_t copy = 1; !is_vast(pod) && copy < pod_copies; copy++) {
            stw_pod row = *pod;

            row.key = name_of_copy(it, small.interner, pod->key, copy);
            row.node = name_of_copy(it, small.interner, pod->node, stw_scramble(it->number, copy) % node_copies);
            stw_state_put(&large, STW_PODS, &row);
        }
    }
    stw_state_release(&small);
    return large;
}

static void release(stw_state *state)
{
    stw_state_release(state);
    stw_interner_destroy(state->interner);
}

static stw_simulation *simulation_of(trial *it, const stw_state *state)
{
    return stw_simulation_create(&it->arena, stw_set_scene(&it->arena, state, &policy, STW_AS_AUTOSCALER)->snapshot);
}

static stw_area random_area(trial *it, const stw_simulation *sim, uint64_t seed)
{
    size_t words = stw_words_for(sim->node_count);
    uint64_t *among = STW_NEW(&it->arena, uint64_t, words);
    stw_ceiling *ceilings = STW_NEW(&it->arena, stw_ceiling, words);
    stw_node_id count = (stw_node_id)sim->node_count, first = stw_scramble(seed, 0) % count;

    for (stw_node_id node = 0; node < count; node++) {
        if (stw_scramble(seed, node / 64 + 2) % 3 == 0 || stw_scramble(seed + 1, node) % 4)
            continue;
        stw_set_bit(among, node);
        ceilings[node / 64].cpu = STW_MAX(ceilings[node / 64].cpu, sim->free[STW_CPU][node]);
        ceilings[node / 64].memory = STW_MAX(ceilings[node / 64].memory, sim->free[STW_MEMORY][node]);
    }
    return (stw_area){first / 2, count - stw_scramble(seed, 1) % (count - first), among,
                      .ceilings = seed % 2 ? ceilings : NULL};
}

static void search_areas(trial *it)
{
    stw_state state = swollen_state(it, NODES, NODES);
    const stw_simulation *sim = simulation_of(it, &state);
    stw_vacancies vacancies = {.arena = &it->arena};
    uint64_t seed = 100 * it->number;

    STW_EACH (class, sim->snapshot->classes) {
        if (!class->is_placeable || !sim->node_count)
            continue;

        stw_area area = random_area(it, sim, seed++);
        stw_search search;

        area.vacant = seed % 3 ? stw_note_vacancies(&vacancies, sim, class->asks) : NULL;
        stw_search_start(&search, sim, class, area);
        for (stw_node_id node = area.first; node < area.end; node++) {
            if (stw_has_bit(area.among, node) && stw_fits(sim, class, node)) {
                assert_int_equal(stw_search_next(&search), node);
                it->seen++;
            }
        }
        assert_int_equal(stw_search_next(&search), STW_NONE);
    }
    release(&state);
}

static void a_search_skips_no_node_that_fits(void **unused)
{
    (void)unused;
    assert_true(for_cases("tests/conformance/fit.jsonl.gz", 2, search_areas) > 5000);
    assert_true(for_cases("tests/conformance/scale.jsonl.gz", 2, search_areas) > 5000);
}

/* By domain, as a walk over the pods gives them. */
static int32_t *counted_plainly(trial *it, const stw_simulation *sim, stw_counter_id id)
{
    const stw_counter *counter = &sim->snapshot->counters.items[id];
    int32_t *counts = STW_NEW(&it->arena, int32_t, sim->snapshot->model_count);

    for (stw_pod_id pod = 0; pod < sim->snapshot->census->pod_count; pod++) {
        stw_node_id node = sim->nodes[pod];

        if (node == STW_NONE || stw_domain_of(sim, counter->topology, node) == STW_NONE ||
            (counter->scope && !stw_set_has(counter->scope, node)))
            continue;
        STW_EACH (each, stw_class_of(sim->snapshot, pod)->counted_in)
            counts[stw_domain_of(sim, counter->topology, node)] += *each == id;
    }
    return counts;
}

static void check_counter(trial *it, const stw_simulation *sim, stw_counter_id id)
{
    const stw_counter *counter = &sim->snapshot->counters.items[id];
    const int32_t *counts = counted_plainly(it, sim, id);
    int32_t lowest = INT32_MAX;
    uint32_t occupied = 0;

    for (uint32_t domain = 0; domain < (counter->topology ? counter->topology->domain_count : sim->node_count);
         domain++) {
        assert_int_equal(stw_count_in_domain(&sim->counts, sim->snapshot, id, domain), counts[domain]);
        occupied += counts[domain] > 0;
        lowest = counts[domain] ? STW_MIN(lowest, counts[domain]) : lowest;
    }
    assert_int_equal(sim->counts.occupied[id], occupied);
    if (occupied && counter->is_lowest_read) {
        assert_int_equal(stw_lowest_count(&sim->counts, sim->snapshot, id), lowest);
        it->seen |= stw_bit(counter->counting);
    }
}

static bool counts_nodes(const stw_snapshot *snapshot, stw_counter_id id)
{
    STW_EACH (each, snapshot->node_counters)
        if (*each == id)
            return true;
    return false;
}

static void move_and_count(trial *it)
{
    stw_state state = swollen_state(it, it->number % 4 ? 20 : 600, it->number % 2 ? 30 : 400);
    stw_simulation *sim = simulation_of(it, &state);

    for (stw_pod_id pod = 0; sim->node_count && pod < sim->snapshot->census->pod_count; pod++) {
        if (sim->nodes[pod] != STW_NONE && stw_scramble(1, pod) % 2)
            stw_unbind(sim, pod);
        if (sim->nodes[pod] == STW_NONE && stw_scramble(2, pod) % 4)
            stw_bind(sim, pod, stw_scramble(3, pod) % (uint32_t)sim->node_count);
    }
    for (stw_counter_id id = 0; id < sim->snapshot->counters.count; id++)
        if (!counts_nodes(sim->snapshot, id))
            check_counter(it, sim, id);
    release(&state);
}

static void every_way_of_counting_agrees_with_the_pods(void **unused)
{
    (void)unused;
    assert_int_equal(for_cases("tests/conformance/fit.jsonl.gz", 1, move_and_count),
                     stw_bit(STW_COUNTED_DENSELY) | stw_bit(STW_COUNTED_BY_ROLL) | stw_bit(STW_COUNTED_SPARSELY) |
                         stw_bit(STW_COUNTED_IN_COLUMN));
}

static void plan_on_one_thread_and_three(trial *it)
{
    stw_state state = swollen_state(it, NODES, PODS);
    bytes on_one = written_plan(it, &state, 1), on_three = written_plan(it, &state, 3);

    assert_int_equal(on_three.count, on_one.count);
    assert_memory_equal(on_three.items, on_one.items, on_one.count);
    it->seen += stw_useful_threads(&state, 3) == 3;
    release(&state);
}

static void threads_change_no_plan(void **unused)
{
    (void)unused;
    assert_true(for_cases("tests/conformance/drain.jsonl.gz", 16, plan_on_one_thread_and_three) > 5);
    assert_true(for_cases("tests/conformance/scale.jsonl.gz", 32, plan_on_one_thread_and_three) > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_skips_no_node_that_fits),
        cmocka_unit_test(every_way_of_counting_agrees_with_the_pods),
        cmocka_unit_test(threads_change_no_plan),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
