/* The scheduler's sheets, tiers, early stops and brackets, against a cycle that takes one node at a time. Those serve
 * only where nodes are many, so here they are. */
#include "kernel/scheduler/scheduler.h"
#include "kernel/scores/bracket.h"
#include "kernel/search/search.h"
#include "planners/rehearse/scoresheets.h"
#include "tests/unit/small_cluster.h"

#define NODES 6500
#define PODS_AN_APP 40

/* A profile that samples little stops early, and one that samples much has brackets. */
static const struct {
    const char *name;
    int percent, sample;
    const char *rest;
} profiles[] = {
    {"default-scheduler", 0, NODES * 5 / 100, ""},
    {"wide", 48, NODES * 48 / 100, ""},
    {"packing", 100, NODES,
     "pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated,\n"
     "  resources: [{name: memory, weight: 3}, {name: cpu, weight: 2}]}}}]"},
    {"ratio", 60, NODES * 60 / 100,
     "pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: RequestedToCapacityRatio,\n"
     "  requestedToCapacityRatio: {shape: [{utilization: 0, score: 2}, {utilization: 100, score: 9}]}}}}]"},
};

/* A pod has a selector of its app under the anchor `own`. */
#define SPREAD(key, when) "{maxSkew: 1, whenUnsatisfiable: " when ", topologyKey: " key ", labelSelector: *own}"
#define HOST "kubernetes.io/hostname"
#define ZONE "topology.kubernetes.io/zone"

static const struct {
    size_t profile;
    bool has_service; /* and so the default spread */
    const char *requests, *spec;
} apps[] = {
    {0, true, "cpu: 1, memory: 1Gi", ""},
    {0, false, "cpu: 3, memory: 1Gi", "topologySpreadConstraints: [" SPREAD(ZONE, "DoNotSchedule") "]"},
    {0, true, "cpu: 250m, example.com/card: 1",
     "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " HOST
     ", labelSelector: *own}]}}"},
    {0, false, "memory: 3Gi", "topologySpreadConstraints: [" SPREAD("rack", "ScheduleAnyway") "]"},
    {1, false, "cpu: 1, memory: 1Gi", ""},
    {1, true, "cpu: 1, memory: 1Gi", ""},
    {1, true, "cpu: 1, memory: 1Gi", ""},
    {1, true, "cpu: 7, memory: 1Gi", "nodeSelector: {rack: r1}"},
    {1, true, "cpu: 2",
     "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5,\n"
     "  preference: {matchExpressions: [{key: " ZONE ", operator: In, values: [z1]}]}}]}}"},
    {2, true, "cpu: 500m, memory: 2Gi", ""},
    {2, false, "cpu: 100m, memory: 100Mi",
     "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 9,\n"
     "  podAffinityTerm: {topologyKey: " HOST ", labelSelector: *own}}]}}"},
    {3, true, "cpu: 1500m, memory: 5Gi", ""},
};

static void add_profiles(small_cluster *it)
{
    const char *text = "kind: KubeSchedulerConfiguration\napiVersion: kubescheduler.config.k8s.io/v1\nprofiles:\n";

    for (size_t index = 0; index < STW_COUNT_OF(profiles); index++)
        text = stw_format(&it->arena, "%s- {schedulerName: %s, percentageOfNodesToScore: %d, %s}\n", text,
                          profiles[index].name, profiles[index].percent, profiles[index].rest);
    add_object(it, text);
}

static void add_machines(small_cluster *it)
{
    for (uint32_t node = 0; node < NODES; node++) {
        uint32_t draw = stw_scramble(1, node);
        const char *zone = node % 97 ? stw_format(&it->arena, "\"" ZONE "\": \"z%u\",", draw % 7 % 3) : "";

        add_object(it,
                   stw_format(&it->arena,
                              "{\"kind\": \"Node\", \"apiVersion\": \"v1\", \"metadata\": {\"name\": \"n%u\",\n"
                              "  \"labels\": {%s \"" HOST "\": \"n%u\", \"rack\": \"r%u\"}},\n"
                              " \"status\": {\"capacity\": {\"cpu\": \"%u\", \"memory\": \"%uGi\", \"pods\": \"%u\",\n"
                              "  \"example.com/card\": \"%u\"}}}",
                              node, zone, node, node % 300, 2U << (draw >> 8) % 3, 4U << (draw >> 12) % 3,
                              node % 5 ? 12 : 1, (draw >> 16) % 2));
    }
}

static void add_app(small_cluster *it, size_t app)
{
    if (apps[app].has_service)
        add_object(it,
                   stw_format(&it->arena,
                              "kind: Service\napiVersion: v1\nmetadata: {name: a%zu}\nspec: {selector: {app: a%zu}}",
                              app, app));
    for (int pod = 0; pod < PODS_AN_APP; pod++)
        add_object(it, stw_format(&it->arena,
                                  "kind: Pod\napiVersion: v1\nown: &own {matchLabels: {app: a%zu}}\n"
                                  "metadata: {name: a%02zu-%d, labels: {app: a%zu}}\n"
                                  "spec: {schedulerName: %s, containers: [{resources: {requests: {%s}}}], %s}",
                                  app, app, pod, app, profiles[apps[app].profile].name, apps[app].requests,
                                  apps[app].spec));
}

static void check_tiers(stw_board *board, const stw_class *class)
{
    STW_EACH (id, class->counted_in) {
        const stw_tiers *tiers = stw_tiers_of(board, *id);

        STW_EACH_PLACE (place, board->candidates) {
            int32_t count = 0;

            STW_EACH (tier, *tiers)
                count += stw_has_bit(tier->places, place) ? tier->count : 0;
            assert_int_equal(count, stw_count_at(board->sim, *id, board->nodes[place]));
        }
    }
}

/* Moves the start only if a feasible node is left over. */
static void gather_plainly(stw_scheduler *scheduler, const stw_class *class, size_t sample)
{
    stw_board *board = scheduler->board;
    size_t start = scheduler->start, end = start;

    stw_set_span(board, 0, board->words);
    memset(board->candidates.bits, 0, board->words * sizeof(uint64_t));
    board->candidate_count = 0;
    for (size_t turn = 0; turn < board->count; turn++) {
        size_t place = (start + turn) % board->count;

        if (!stw_fits(board->sim, class, board->nodes[place]))
            continue;
        if (board->candidate_count == sample) {
            scheduler->start = end;
            return;
        }
        stw_set_bit(board->candidates.bits, place);
        board->candidate_count++;
        end = (place + 1) % board->count;
    }
}

static stw_node_id choose_plainly(stw_scheduler *scheduler, const stw_class *class, stw_node_ids *best)
{
    stw_board *board = scheduler->board;
    int32_t greatest = -1, by_plugin[STW_SCORER_COUNT];

    stw_score(board, class);
    STW_EACH_PLACE (place, board->candidates) {
        int32_t total = stw_scores_at(board, class, place, by_plugin);

        best->count = total > greatest ? 0 : best->count;
        greatest = STW_MAX(greatest, total);
        if (total == greatest)
            STW_PUSH(scheduler->arena, *best, board->nodes[place]);
    }
    return best->items[board->candidate_count > 1 ? stw_draw(scheduler, best->count) : 0];
}

enum {
    PLAIN,
    SEARCHING,
    BRACKETED,
    SCHEDULERS
};

/* Schedulers of one simulation, which must agree. */
typedef struct {
    stw_simulation *sim;
    stw_scheduler schedulers[SCHEDULERS];
    stw_node_ids best;
    size_t by_bracket, stopped_early, wrapped;
} rivals;

static void tell_boards(rivals *all, stw_pod_id pod, stw_node_id node)
{
    for (size_t index = 0; index < SCHEDULERS; index++)
        stw_board_update(all->schedulers[index].board, stw_class_of(all->sim->snapshot, pod), node);
}

static stw_node_id search(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_gather_candidates(scheduler, pod);
    return scheduler->board->candidate_count ? stw_choose_candidate(scheduler, pod) : STW_NONE;
}

static void land_by_all(rivals *all, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(all->sim->snapshot, pod);
    stw_scheduler *plain = &all->schedulers[PLAIN], *searching = &all->schedulers[SEARCHING];
    stw_scheduler *bracketed = &all->schedulers[BRACKETED];

    gather_plainly(plain, class, (size_t)profiles[apps[pod / PODS_AN_APP].profile].sample);

    stw_node_id node = plain->board->candidate_count ? choose_plainly(plain, class, &all->best) : STW_NONE;
    stw_node_id quick = stw_choose_by_bracket(bracketed, pod);

    assert_int_equal(search(searching, pod), node);
    assert_int_equal(quick != STW_NONE ? quick : search(bracketed, pod), node);
    assert_int_equal(searching->start, plain->start);
    assert_int_equal(bracketed->start, plain->start);
    assert_int_equal(bracketed->steps, searching->steps);
    check_tiers(searching->board, class);
    all->by_bracket += quick != STW_NONE;
    all->stopped_early += stw_words_of(searching->board->candidates) < searching->board->words / 4;
    all->wrapped += searching->board->lap_count == 2;
    if (node != STW_NONE) {
        stw_bind(all->sim, pod, node);
        tell_boards(all, pod, node);
    }
}

static void remove_pod(rivals *all, stw_pod_id pod)
{
    stw_node_id node = all->sim->nodes[pod];

    if (node != STW_NONE) {
        stw_unbind(all->sim, pod);
        tell_boards(all, pod, node);
    }
}

/* The pods come app by app for an even seed, and else from two apps at a time. Now and then one leaves. */
static void run_rivals(small_cluster *it, const stw_scene *scene, uint64_t seed)
{
    rivals all = {.sim = stw_simulation_create(&it->arena, scene->snapshot)};
    stw_ranking order = {0};
    stw_pod_ids pods = {0};

    for (stw_pod_id pod = 0; pod < scene->census->pod_count; pod++) {
        uint64_t group = pod / PODS_AN_APP / (1 + seed % 2);

        STW_PUSH(&it->arena, pods, pod);
        STW_PUSH(&it->arena, order, (stw_ranked){group << 32 | stw_scramble(seed, pod), pod});
    }
    stw_rank(&it->arena, &order);
    for (size_t index = 0; index < SCHEDULERS; index++) {
        stw_scheduler *scheduler = &all.schedulers[index];

        *scheduler = stw_scheduler_for(&it->arena, scene, all.sim);
        scheduler->seed = seed;
        scheduler->is_older = seed % 3 == 0;
        scheduler->backlog = index == BRACKETED ? stw_count_backlog(&it->arena, scene->snapshot, &pods) : NULL;
        stw_scheduler_start(scheduler);
    }
    for (size_t turn = 0; turn < order.count; turn++) {
        land_by_all(&all, order.items[turn].id);
        if (turn % 7 == 0)
            remove_pod(&all, order.items[stw_scramble(seed, turn) % (turn + 1)].id);
    }
    assert_in_range(all.by_bracket, order.count / 8, order.count);
    assert_in_range(all.stopped_early, order.count / 8, order.count);
    assert_in_range(all.wrapped, order.count / 16, order.count);
}

static void every_way_to_choose_takes_the_plain_one_s_node(void **context)
{
    small_cluster *it = *context;

    add_profiles(it);
    add_machines(it);
    for (size_t app = 0; app < STW_COUNT_OF(apps); app++)
        add_app(it, app);
    for (size_t variant = 0; stw_vectors_at(variant); variant++) {
        it->policy.vectors = stw_vectors_at(variant)->name;

        const stw_scene *scene = stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_SCHEDULER);

        run_rivals(it, scene, 2 * variant);
        run_rivals(it, scene, 2 * variant + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {ON_A_SMALL_CLUSTER(every_way_to_choose_takes_the_plain_one_s_node)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
