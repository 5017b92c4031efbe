/* The improving search, from starts that are poor on purpose. */
#include "kernel/base/rank.h"
#include "planners/improve/improve.h"
#include "planners/scene/evict.h"
#include "tests/unit/small_cluster.h"

#define SEEDS 60

typedef struct {
    stw_course *start, *poor;
} outset;

/* Each pod gets a new node of the first group that takes it, or else the first node that does. */
static outset place_poorly(small_cluster *it)
{
    const stw_scene *scene = stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_AUTOSCALER);
    stw_course *start = stw_course_start(&it->arena, scene);
    stw_pod_ids homeless = stw_evict(&it->arena, scene, start->sim, &(stw_plan){0});
    stw_course *poor = stw_course_copy(&it->arena, start);

    STW_EACH (pod, homeless) {
        const stw_class *class = stw_class_of(scene->snapshot, *pod);
        stw_node_id node = STW_NONE;

        STW_EACH_OFFERING (offering, scene)
            node = node == STW_NONE ? stw_open_for(poor, offering, class) : node;
        node = node == STW_NONE ? stw_first_fit(poor->sim, class, stw_all_nodes(poor->sim)) : node;
        if (node != STW_NONE)
            stw_place(poor, *pod, node);
    }
    return (outset){start, poor};
}

/* The improved course, which has the same pods and costs no more. */
static const stw_course *improved(outset from)
{
    const stw_course *course = stw_improve(from.start, from.poor);

    assert_memory_equal(course->landings, from.poor->landings, course->scene->census->pod_count);
    assert_true(stw_net_weight(&course->usage) <= stw_net_weight(&from.poor->usage));
    return course;
}

static int improved_cost(small_cluster *it)
{
    return (int)stw_net_weight(&improved(place_poorly(it))->usage);
}

static void add_replicas(small_cluster *it, const char *app, int count, small_pod pod)
{
    pod.labels = stw_format(&it->arena, "app: %s", app);
    while (count--) {
        pod.name = stw_format(&it->arena, "%s-%d", app, count);
        add_pod(it, pod);
    }
}

static const char *term(small_cluster *it, const char *kind, const char *app, const char *key)
{
    return stw_format(&it->arena,
                      "affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution:\n"
                      "  [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s}]}},",
                      kind, app, key);
}

static const char *spread(small_cluster *it, const char *app, const char *key)
{
    return stw_format(&it->arena,
                      "topologySpreadConstraints: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s,\n"
                      "  maxSkew: 1, whenUnsatisfiable: DoNotSchedule}],",
                      app, key);
}

#define HOST "kubernetes.io/hostname"
#define GROUP "agentpool"
#define PORT "ports: [{hostPort: 80, containerPort: 80}],"

static void small_nodes_become_a_large_one_that_costs_less(void **context)
{
    add_group(*context, "a-small", 2, 100, 1);
    add_group(*context, "b-large", 8, 100, 3);
    add_replicas(*context, "web", 9, (small_pod){.cores = 2});
    assert_int_equal(improved_cost(*context), 3 + 3 + 1);
}

static void a_group_keeps_its_maximum(void **context)
{
    add_group(*context, "a-small", 2, 100, 1);
    add_group(*context, "b-large", 8, 1, 3);
    add_replicas(*context, "web", 9, (small_pod){.cores = 2});
    assert_int_equal(improved_cost(*context), 3 + 5);
}

static void the_room_of_old_nodes_is_used(void **context)
{
    add_group(*context, "a", 8, 100, 1);
    add_node(*context, "old", "a", 8);
    add_replicas(*context, "large", 1, (small_pod){.cores = 5});
    add_replicas(*context, "small", 1, (small_pod){.cores = 3});
    assert_int_equal(improved_cost(*context), 0);
}

static void pods_that_must_be_apart_share_nodes_with_others(void **context)
{
    add_group(*context, "a", 8, 100, 1);
    add_replicas(*context, "port", 3, (small_pod){.cores = 1, .container = PORT});
    add_replicas(*context, "shy", 4, (small_pod){.cores = 1, .spec = term(*context, "podAntiAffinity", "shy", HOST)});
    add_replicas(*context, "thin", 2, (small_pod){.cores = 1, .spec = spread(*context, "thin", HOST)});
    assert_int_equal(improved_cost(*context), 4);
}

static void a_spread_gives_its_odd_pod_to_the_zone_that_has_room(void **context)
{
    add_group(*context, "a", 2, 100, 1);
    add_group(*context, "b", 4, 100, 1);
    add_node(*context, "full-a", "a", 2);
    add_node(*context, "full-b", "b", 4);
    add_pod(*context, (small_pod){"on-a", .cores = 2, .spec = "nodeName: full-a,"});
    add_pod(*context, (small_pod){"on-b", .cores = 4, .spec = "nodeName: full-b,"});
    add_replicas(*context, "web", 3, (small_pod){.cores = 2, .spec = spread(*context, "web", GROUP)});
    assert_int_equal(improved_cost(*context), 2);
}

static void a_pod_moves_with_the_one_that_it_needs(void **context)
{
    add_group(*context, "a-dear", 8, 1, 5);
    add_group(*context, "b-cheap", 4, 100, 1);
    add_replicas(*context, "cache", 1, (small_pod){.cores = 2});
    add_replicas(*context, "web", 1, (small_pod){.cores = 2, .spec = term(*context, "podAffinity", "cache", HOST)});
    assert_int_equal(improved_cost(*context), 1);
}

static int roll(uint64_t *dice, int sides)
{
    return (int)(stw_scramble(0, (*dice)++) % (uint32_t)sides);
}

static void add_random_cluster(small_cluster *it, uint64_t dice)
{
    for (const char *name = "a\0b\0c\0"; *name; name += 2)
        add_group(it, name, 4 << roll(&dice, 3), roll(&dice, 2) ? 100 : 3, 1 + roll(&dice, 4));
    add_node(it, "old", "a", 4);
    for (int number = 0; number < 6; number++) {
        const char *app = stw_format(&it->arena, "app%d", number), *key = roll(&dice, 2) ? HOST : GROUP;
        const char *specs[] = {NULL, NULL, spread(it, app, key), term(it, "podAntiAffinity", app, key),
                               term(it, "podAffinity", "app0", key)};
        small_pod pod = {.cores = 1 + roll(&dice, 3)};

        pod.spec = specs[roll(&dice, STW_COUNT_OF(specs))];
        pod.container = roll(&dice, 6) ? NULL : PORT;
        add_replicas(it, app, 1 + roll(&dice, 6), pod);
    }
}

/* A result that the filters refuse is dropped, so a search that misjudged the rules would improve few. */
static void nearly_every_poor_start_gets_cheaper(void **context)
{
    int cheaper = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        set_up(context);
        add_random_cluster(*context, seed << 32);

        outset from = place_poorly(*context);

        cheaper += stw_net_weight(&improved(from)->usage) < stw_net_weight(&from.poor->usage);
        tear_down(context);
    }
    assert_in_range(cheaper, SEEDS - 3, SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SMALL_CLUSTER(small_nodes_become_a_large_one_that_costs_less),
        ON_A_SMALL_CLUSTER(a_group_keeps_its_maximum),
        ON_A_SMALL_CLUSTER(the_room_of_old_nodes_is_used),
        ON_A_SMALL_CLUSTER(pods_that_must_be_apart_share_nodes_with_others),
        ON_A_SMALL_CLUSTER(a_spread_gives_its_odd_pod_to_the_zone_that_has_room),
        ON_A_SMALL_CLUSTER(a_pod_moves_with_the_one_that_it_needs),
        cmocka_unit_test(nearly_every_poor_start_gets_cheaper),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
