/* Each planner under a filter that declares nothing. The same filter then promises the trait that the planner reads,
 * falsely, which shows that the caution is what gave the right answer. */
#include "kernel/state/matching.h"
#include "planners/answers/answers.h"
#include "planners/answers/questions.h"
#include "planners/binpack/lots.h"
#include "planners/verify/verify.h"
#include "tests/unit/new_filter.h"
#include "tests/unit/small_cluster.h"

static stw_str label_of(const stw_snapshot *snapshot, const stw_label *labels, const char *key)
{
    return stw_label_value(labels, stw_intern_text(snapshot->census->state->interner, key));
}

/* A pod with the label `after: NAME` fits only on the node of that pod. This has none of the traits. */
static stw_refusal follow(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    stw_str leader = label_of(sim->snapshot, class->labels, "after");

    STW_EACH_POD_ON (pod, sim, node)
        if (leader && strcmp(sim->snapshot->census->pods[pod]->key + strlen("default/"), leader) == 0)
            return STW_FITS;
    return leader ? REFUSED : STW_FITS;
}

static stw_traits promised;

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    (void)builder, (void)class;
    return promised;
}

static void declare_nothing(void)
{
    new_filter = (stw_filter){"New", .test = follow};
}

static void promise(stw_traits traits)
{
    new_filter = (stw_filter){"New", .test = follow, .prepare = prepare};
    promised = traits;
}

static stw_plan *legal(small_cluster *it, stw_plan *plan)
{
    assert_int_equal(stw_verify(&it->arena, &it->state, &it->policy, plan)->violations.count, 0);
    return plan;
}

static stw_plan *plan_of(small_cluster *it)
{
    return stw_make_plan(&it->arena, &it->state, &it->policy);
}

static stw_plan *drain_of(small_cluster *it)
{
    return stw_make_drain(&it->arena, &it->state, &it->policy);
}

#define LINKS 8

/* Pending pods whose names put them in the worst order. */
static void add_chain(small_cluster *it)
{
    for (int link = 0; link < LINKS; link++) {
        char name[] = {(char)('a' + link), 0}, label[] = "after: ?";

        label[sizeof label - 2] = (char)(name[0] + 1);
        add_pod(it, (small_pod){name, 1, .labels = link + 1 < LINKS ? label : NULL});
    }
}

/* The pods of n1 fit on n2, but only the smaller first. The host port makes the precheck want to ask the filters. */
static void add_pair_to_move(small_cluster *it)
{
    add_group(it, "pool", 8, 2, 1);
    add_node(it, "n1", "pool", 8);
    add_node(it, "n2", "pool", 8);
    add_pod(it, (small_pod){"follower", 2, "after: leader", "nodeName: n1,", "ports: [{hostPort: 80}],"});
    add_pod(it, (small_pod){"leader", 1, .spec = "nodeName: n1,"});
    add_pod(it, (small_pod){"resident", 5, .spec = "nodeName: n2,"});
}

static void scale_up_tries_a_refused_pod_again(void **context)
{
    small_cluster *it = *context;

    add_node(it, "n1", "pool", 8);
    add_chain(it);
    declare_nothing();
    assert_int_equal(legal(it, plan_of(it))->placements.count, LINKS);
    promise(STW_ORDER_FREE);
    assert_in_range(plan_of(it)->placements.count, 1, LINKS - 1);
}

static void the_expanders_try_a_refused_pod_again(void **context)
{
    small_cluster *it = *context;

    add_group(it, "pool", 8, 1, 1);
    add_chain(it);
    STW_PUSH(&it->arena, it->policy.expanders, STW_LEAST_WASTE);
    declare_nothing();
    assert_int_equal(legal(it, plan_of(it))->placements.count, LINKS);
}

static size_t packable_classes(small_cluster *it)
{
    const stw_scene *scene = stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_AUTOSCALER);
    stw_pod_id pods[] = {0, 1, 2};
    stw_batches batches = stw_gather(&it->arena, scene->snapshot, &(stw_pod_ids){pods, 3, 3}), unpackable = {0};

    stw_set_aside_unpackable(stw_course_start(&it->arena, scene), &batches, &unpackable);
    return batches.count;
}

static void the_packer_is_given_no_pod_to_place(void **context)
{
    add_chain(*context);
    declare_nothing();
    assert_int_equal(packable_classes(*context), 0);
    promise(STW_PACKABLE);
    assert_int_equal(packable_classes(*context), 3);
}

static void scale_down_rules_out_no_node_before_it_is_tried(void **context)
{
    small_cluster *it = *context;

    add_pair_to_move(it);
    declare_nothing();
    assert_int_equal(legal(it, plan_of(it))->scale_down.count, 1);
    promise(STW_ONLY_GETS_STRICTER);
    assert_int_equal(plan_of(it)->scale_down.count, 0);
}

static void a_drain_puts_off_a_refused_pod(void **context)
{
    small_cluster *it = *context;

    add_pair_to_move(it);
    STW_PUSH(&it->arena, it->policy.nodes, "n1");
    declare_nothing();
    assert_int_equal(legal(it, drain_of(it))->scale_down.count, 1);
    it->policy.each = true;
    assert_int_equal(legal(it, drain_of(it))->scale_down.count, 1);
    promise(STW_ORDER_FREE);
    assert_int_equal(drain_of(it)->scale_down.count, 0);
}

static void explain_puts_off_a_refused_pod(void **context)
{
    small_cluster *it = *context;

    add_pair_to_move(it);
    it->policy.scale_down_enabled = false;
    declare_nothing();
    assert_null(stw_make_explanation(&it->arena, &it->state, &it->policy, STW_NODES, "n1")->no_place);
    promise(STW_ORDER_FREE);
    assert_non_null(stw_make_explanation(&it->arena, &it->state, &it->policy, STW_NODES, "n1")->no_place);
}

static void balancing_moves_no_node_to_another_group(void **context)
{
    small_cluster *it = *context;

    add_group(it, "a", 2, 10, 1);
    add_group(it, "b", 2, 10, 2);
    add_pod(it, (small_pod){"one", .cores = 2});
    add_pod(it, (small_pod){"other", .cores = 2});
    it->policy.balance_similar_node_groups = true;
    declare_nothing();
    assert_int_equal(legal(it, plan_of(it))->scale_up.count, 1);
    new_filter.same_on_model = stw_same_on_any_model;
    assert_int_equal(plan_of(it)->scale_up.count, 2);
}

static void verify_asks_the_filter_at_each_step(void **context)
{
    small_cluster *it = *context;

    add_node(it, "n1", "pool", 8);
    add_chain(it);
    declare_nothing();

    stw_plan *plan = legal(it, plan_of(it));

    STW_SORT(plan->placements, stw_by_name);
    assert_int_equal(stw_verify(&it->arena, &it->state, &it->policy, plan)->violations.count, LINKS - 1);
}

/* A static filter: a pod with the label `on: NAME` fits only that node. */
static const stw_node_set *admit(stw_builder *builder, const stw_class *class)
{
    stw_str name = label_of(builder->snapshot, class->labels, "on");

    return stw_nodes_named(&builder->index, &name, 1);
}

static uintptr_t no_key(stw_builder *builder, const stw_class *class)
{
    (void)builder, (void)class;
    return 0;
}

static void no_classes_share_the_verdicts_of_a_filter_without_a_key(void **context)
{
    small_cluster *it = *context;

    add_node(it, "n1", "pool", 8);
    add_node(it, "n2", "pool", 8);
    add_pod(it, (small_pod){"a", 1, .labels = "'on': n1"});
    add_pod(it, (small_pod){"b", 1, .labels = "'on': n2"});
    new_filter = (stw_filter){"New", admit, .refusal = REFUSED};
    assert_string_equal(stw_make_fit(&it->arena, &it->state, &it->policy)->classes.items[1].nodes.items[0], "n2");
    new_filter.key = no_key;
    assert_string_equal(stw_make_fit(&it->arena, &it->state, &it->policy)->classes.items[1].nodes.items[0], "n1");
}

/* Each pod takes its room twice over. */
static void reserve_again(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes)
{
    (void)volumes;
    stw_hold_room(sim, pod, node);
}

static void what_a_filter_reserves_counts_in_every_answer(void **context)
{
    small_cluster *it = *context;
    small_cluster manifests = {.state.interner = it->state.interner};

    add_node(it, "n1", "pool", 4);
    add_pod(it, (small_pod){"a", .cores = 2});
    add_pod(it, (small_pod){"b", .cores = 2});
    add_pod(&manifests, (small_pod){"copy", .cores = 1});
    it->policy.max_nodes_total = 1;
    declare_nothing();

    const stw_plan *heedless = legal(it, plan_of(it));

    new_filter.reserve = reserve_again;
    assert_int_equal(stw_verify(&it->arena, &it->state, &it->policy, heedless)->violations.count, 1);
    assert_int_equal(legal(it, plan_of(it))->placements.count, 1);
    assert_int_equal(stw_make_capacity(&it->arena, &it->state, &it->policy, &manifests.state)->copies, 2);
    stw_state_release(&manifests.state);
    stw_arena_release(&manifests.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SMALL_CLUSTER(scale_up_tries_a_refused_pod_again),
        ON_A_SMALL_CLUSTER(the_expanders_try_a_refused_pod_again),
        ON_A_SMALL_CLUSTER(the_packer_is_given_no_pod_to_place),
        ON_A_SMALL_CLUSTER(scale_down_rules_out_no_node_before_it_is_tried),
        ON_A_SMALL_CLUSTER(a_drain_puts_off_a_refused_pod),
        ON_A_SMALL_CLUSTER(explain_puts_off_a_refused_pod),
        ON_A_SMALL_CLUSTER(balancing_moves_no_node_to_another_group),
        ON_A_SMALL_CLUSTER(verify_asks_the_filter_at_each_step),
        ON_A_SMALL_CLUSTER(no_classes_share_the_verdicts_of_a_filter_without_a_key),
        ON_A_SMALL_CLUSTER(what_a_filter_reserves_counts_in_every_answer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
