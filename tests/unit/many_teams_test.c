/* Hundreds of teams, each with label keys, taints, nodes and selectors of its own: what the indexes are for. */
#include "kernel/index/selector_index.h"
#include "kernel/simulation/simulation.h"
#include "kernel/state/matching.h"
#include "planners/scene/scene.h"
#include "tests/unit/small_cluster.h"

#define TEAMS 60
#define NODES_A_TEAM 3

static void add_teams_nodes(small_cluster *it)
{
    static const char *const effects[] = {"NoSchedule", "NoExecute", "PreferNoSchedule", "NoSchedule"};

    for (int node = 0; node < TEAMS * NODES_A_TEAM; node++) {
        int team = node / NODES_A_TEAM;

        add_object(it, stw_format(&it->arena,
                                  "kind: Node\napiVersion: v1\n"
                                  "metadata: {name: n%d, labels: {kubernetes.io/hostname: n%d, of-%d: '%d'}}\n"
                                  "spec: {taints: [{key: shared, value: v%d, effect: %s}, {key: of-%d, effect: %s}]}\n"
                                  "status: {capacity: {cpu: 8, pods: 9}, conditions: [{type: Ready, status: 'True'}]}",
                                  node, node, team, node % NODES_A_TEAM, team % 7, effects[node % 4], team,
                                  effects[team % 4]));
    }
}

static const stw_snapshot *snapshot_of(small_cluster *it)
{
    return stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_AUTOSCALER)->snapshot;
}

static void reach_is_what_each_node_says(void **context)
{
    static const char *const operations[] = {"In, values: ['1']", "NotIn, values: ['1']", "Exists", "DoesNotExist",
                                             "Gt, values: ['0']"};
    static const char *const tolerations[] = {"{operator: Exists}", "{key: shared, operator: Exists}",
                                              "{key: shared, value: v3}", "{operator: Exists, effect: NoExecute}"};
    small_cluster *it = *context;
    size_t admitted = 0;

    add_teams_nodes(it);
    for (size_t pod = 0; pod / 20 <= TEAMS; pod++) {
        const char *spec = stw_format(&it->arena,
                                      "tolerations: [%s, {key: of-%zu}], affinity: {nodeAffinity: {"
                                      "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                                      "{matchExpressions: [{key: of-%zu, operator: %s}]}]}}},",
                                      tolerations[pod % 4], pod / 20, pod / 20, operations[pod % 5]);

        add_pod(it, (small_pod){stw_format(&it->arena, "p%zu", pod), 1, .spec = spec});
    }

    const stw_snapshot *snapshot = snapshot_of(it);

    for (stw_pod_id pod = 0; pod < snapshot->census->pod_count; pod++) {
        const stw_pod *row = snapshot->census->pods[pod];

        for (stw_model_id model = 0; model < snapshot->model_count; model++) {
            const stw_node *node = snapshot->models[model];
            bool admits = stw_pod_selects_node(row, node) && stw_tolerates_all(row->shape->tolerations, node->taints);

            assert_int_equal(stw_set_has(stw_class_of(snapshot, pod)->reach, model), admits);
            admitted += admits;
        }
    }
    assert_true(admitted > 1000);
}

static void a_spread_counts_its_teams_nodes(void **context)
{
    small_cluster *it = *context;

    add_teams_nodes(it);
    for (int team = 0; team < TEAMS; team++) {
        const char *spec = stw_format(&it->arena,
                                      "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {"
                                      "nodeSelectorTerms: [{matchExpressions: [{key: of-%d, operator: %s}]}]}}},"
                                      "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule,"
                                      "topologyKey: kubernetes.io/hostname, labelSelector: {}}],",
                                      team, team % 10 ? "Exists" : "DoesNotExist");

        add_pod(it, (small_pod){stw_format(&it->arena, "p%d", team), 1, .spec = spec});
    }

    stw_simulation *sim = stw_simulation_create(&it->arena, snapshot_of(it));

    for (stw_node_id node = 0; node < sim->node_count; node += 4)
        stw_remove_node(sim, node);
    for (stw_pod_id pod = 0; pod < TEAMS; pod++) {
        uint32_t hosts = 0;

        for (stw_node_id node = 0; node < sim->node_count; node++)
            hosts += stw_is_present(sim, node) &&
                     stw_pod_selects_node(sim->snapshot->census->pods[pod], sim->snapshot->models[node]);
        assert_int_equal(sim->counts.occupied[stw_class_of(sim->snapshot, pod)->constraints->spreads.items->nodes],
                         hosts);
    }
}

static void each_tenant_has_a_few_counters(void **context)
{
    static const char *const terms[] = {
        "labelSelector: {matchExpressions: [{key: tenant, operator: Exists}]}, mismatchLabelKeys: [tenant]",
        "labelSelector: {matchLabels: {all: yes-all}}, mismatchLabelKeys: [tenant], namespaceSelector: {}"};
    small_cluster *it = *context;

    for (int team = 0; team < TEAMS; team++) {
        const char *spec = stw_format(&it->arena,
                                      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["
                                      "{topologyKey: zone, %s}, {topologyKey: zone, labelSelector: {matchExpressions: ["
                                      "{key: is-%d, operator: DoesNotExist}]}}]}},",
                                      terms[team % 2], team);

        add_pod(it,
                (small_pod){stw_format(&it->arena, "p%d", team), 1,
                            stw_format(&it->arena, "all: yes-all, tenant: t%d, is-%d: x", team, team), .spec = spec});
    }

    const stw_snapshot *snapshot = snapshot_of(it);

    STW_EACH (class, snapshot->classes) {
        assert_int_equal(class->constraints->conflicts.count, 5);
        assert_in_range(class->counted_in.count, 1, 10);
        STW_EACH (conflict, class->constraints->conflicts)
            assert_false(conflict->exempt && stw_causes_conflict(class, conflict));
    }
}

static void assert_among_few(const stw_numbers *found, uint32_t number)
{
    size_t times = 0;

    STW_EACH (each, *found)
        times += *each == number;
    assert_int_equal(times, 1);
    assert_in_range(found->count, 1, 3);
}

static void a_selector_that_needs_a_rare_label_is_a_rare_candidate(void **context)
{
    small_cluster *it = *context;
    stw_interner *interner = it->state.interner;
    stw_str common = stw_intern_text(interner, "all"), name = stw_intern_text(interner, "default"), keys[TEAMS];
    const stw_str *values = STW_INTERN_LIST(interner, &common, 1);
    stw_selector_index by_pod = {0}, by_namespace = {0};
    stw_numbers found = {0};

    for (uint32_t team = 0; team < TEAMS; team++) {
        keys[team] = stw_intern_text(interner, stw_format(&it->arena, "of-%u", team));

        stw_requirement wanted[] = {
            {name, values, STW_NOT_IN}, {common, values, STW_IN}, {keys[team], NULL, STW_EXISTS}};
        const stw_requirement *selector = STW_INTERN_LIST(interner, wanted, 3);

        stw_selector_index_add(&it->arena, &by_pod, name, selector, team);
        stw_selector_index_add_across(&it->arena, &by_namespace, selector, stw_select_all(interner), team);
    }
    for (uint32_t team = 0; team < TEAMS; team++) {
        const stw_label pair[] = {{common, common}, {keys[team], name}}, *labels = STW_INTERN_LIST(interner, pair, 2);

        stw_selector_index_find(&it->arena, &by_pod, name, labels, &found);
        assert_among_few(&found, team);
        stw_selector_index_find_across(&it->arena, &by_namespace, name, labels, NULL, &found);
        assert_among_few(&found, team);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SMALL_CLUSTER(reach_is_what_each_node_says),
        ON_A_SMALL_CLUSTER(a_spread_counts_its_teams_nodes),
        ON_A_SMALL_CLUSTER(each_tenant_has_a_few_counters),
        ON_A_SMALL_CLUSTER(a_selector_that_needs_a_rare_label_is_a_rare_candidate),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
