/* A search skips by lists and maps only where counters are large, or their domains many. So these clusters are. */
#include "kernel/base/rank.h"
#include "kernel/search/search.h"
#include "planners/scene/scene.h"
#include "tests/unit/small_cluster.h"

#define NODES 200
#define ADDED_NODES 100
#define STEPS 12

/* A rule's text before its topology key, between that and the name of an app, and after. */
#define TERM_OF(kind) "affinity: {" kind ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
#define OF_APP ", labelSelector: {matchLabels: {app: "

static const char *const rules[][3] = {
    {TERM_OF("podAffinity"), OF_APP, "}}}]}},"},
    {TERM_OF("podAntiAffinity"), OF_APP, "}}}]}},"},
    {TERM_OF("podAntiAffinity"),
     ", labelSelector: {matchExpressions: [{key: tenant, operator: Exists}, {key: app, operator: NotIn, values: [",
     "]}]}}]}},"},
    {"topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, topologyKey: ", OF_APP, "}}}],"},
};
static const char *const keys[] = {"kubernetes.io/hostname", "rack", "zone"};

static const struct {
    const char *name, *labels;
    int pods;
} apps[] = {
    {"none", "", 0}, {"few", "tenant: a", 6}, {"some", "tenant: b", 40}, {"many", "tenant: c", 140}, {"most", "", 900},
};

static void add_machines(small_cluster *it)
{
    add_object(it,
               "kind: NodeGroup\napiVersion: stowage/v1\nmetadata: {name: g}\n"
               "spec: {maxSize: 999, nodeSelector: {group: g}, template: {metadata: {labels: {zone: z0, rack: r1}},\n"
               "  status: {capacity: {cpu: 64, memory: 1Gi, pods: 99}}}}");
    for (int node = 0; node < NODES; node++) {
        const char *place = node % 50 == 49 ? "" : stw_format(&it->arena, "zone: z%d, rack: r%d", node % 3, node % 40);

        add_object(it, stw_format(&it->arena,
                                  "kind: Node\napiVersion: v1\n"
                                  "metadata: {name: n%d, labels: {kubernetes.io/hostname: n%d, %s}}\n"
                                  "status: {capacity: {cpu: 64, memory: 1Gi, pods: 99},\n"
                                  "  conditions: [{type: Ready, status: 'True'}]}",
                                  node, node, place));
    }
}

/* The pods that are counted, and then one that asks for each rule, key and app. All are pending. */
static void add_pods(small_cluster *it)
{
    for (size_t app = 0; app < STW_COUNT_OF(apps); app++)
        for (int pod = 0; pod < apps[app].pods; pod++)
            add_pod(it, (small_pod){stw_format(&it->arena, "%s-%d", apps[app].name, pod), 1,
                                    .labels = stw_format(&it->arena, "app: %s, %s", apps[app].name, apps[app].labels)});
    for (size_t rule = 0; rule < STW_COUNT_OF(rules); rule++) {
        for (size_t key = 0; key < STW_COUNT_OF(keys); key++) {
            for (size_t app = 0; app < STW_COUNT_OF(apps); app++) {
                const char *const *text = rules[rule];
                const char *spec =
                    stw_format(&it->arena, "%s%s%s%s%s", text[0], keys[key], text[1], apps[app].name, text[2]);

                add_pod(it, (small_pod){stw_format(&it->arena, "asks-%zu-%zu-%zu", rule, key, app), 1,
                                        stw_format(&it->arena, "app: %s", apps[app].name), .spec = spec});
            }
        }
    }
}

/* What the sieves did, over all searches. */
typedef struct {
    size_t found, listed, wanted, avoided, exempted, barred;
} tally;

static void search_area(const stw_simulation *sim, const stw_class *class, stw_area area, tally *seen)
{
    stw_search search;

    stw_search_start(&search, sim, class, area);
    seen->listed += search.sieve.listed_count > 0;
    seen->barred += search.sieve.barred_count > 0;
    for (const stw_mesh *mesh = search.sieve.meshes; mesh < search.sieve.meshes + search.sieve.mesh_count; mesh++)
        ++*(mesh->is_wanted ? &seen->wanted : mesh->unless ? &seen->exempted : &seen->avoided);
    for (stw_node_id node = area.first; node < area.end; node++) {
        if (stw_fits(sim, class, node)) {
            assert_int_equal(stw_search_next(&search), node);
            seen->found++;
        }
    }
    assert_int_equal(stw_search_next(&search), STW_NONE);
}

static void search_for_all(const stw_simulation *sim, uint64_t seed, tally *seen)
{
    stw_node_id count = (stw_node_id)sim->node_count, first = stw_scramble(seed, 0) % count;

    STW_EACH (class, sim->snapshot->classes) {
        search_area(sim, class, stw_all_nodes(sim), seen);
        search_area(sim, class, (stw_area){first, .end = count - stw_scramble(seed, 1) % (count - first)}, seen);
    }
}

/* Lands the counted pods anew, more of them at each step. Every other time it deals them out, so that no node is empty.
 */
static void strew(stw_simulation *sim, uint64_t step)
{
    for (stw_pod_id pod = 0; pod < sim->snapshot->census->pod_count; pod++) {
        const stw_shape *shape = stw_class_of(sim->snapshot, pod)->shape;

        if (shape->affinity || shape->anti_affinity || shape->spreads)
            continue;
        if (sim->nodes[pod] != STW_NONE)
            stw_unbind(sim, pod);
        if (stw_scramble(step, pod) % STEPS <= step)
            stw_bind(sim, pod, (step % 2 ? pod : stw_scramble(step + STEPS, pod)) % (uint32_t)sim->node_count);
    }
}

static void a_sieve_keeps_every_node_that_fits(void **context)
{
    small_cluster *it = *context;
    tally seen = {0};

    add_machines(it);
    add_pods(it);

    const stw_scene *scene = stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_AUTOSCALER);
    stw_simulation *sim = stw_simulation_create(&it->arena, scene->snapshot);

    for (uint64_t step = 0; step < STEPS; step++) {
        stw_mark mark = stw_trail_mark(sim);

        for (int added = 0; step % 3 == 2 && added < ADDED_NODES; added++)
            stw_add_node(sim, 0);
        strew(sim, step);
        search_for_all(sim, step, &seen);
        search_for_all(stw_simulation_copy(&it->arena, sim), step + STEPS, &seen);
        if (step % 3)
            stw_trail_undo(sim, mark);
        search_for_all(sim, step, &seen);
    }
    assert_true(seen.found && seen.listed && seen.wanted && seen.avoided && seen.exempted && seen.barred);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SMALL_CLUSTER(a_sieve_keeps_every_node_that_fits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
