/* A group with several offerings. No input makes one, so a scene of two groups is joined into one. */
#include "planners/answers/floor.h"
#include "planners/down/scale_down.h"
#include "planners/scene/evict.h"
#include "planners/up/scale_up.h"
#include "tests/unit/small_cluster.h"

static const stw_offering_id large = {0}, small = {1};

static void add_groups(small_cluster *it, int max_size)
{
    add_group(it, "large", 8, max_size, 3);
    add_group(it, "small", 2, 0, 1);
}

static const stw_course *plan_as_one_group(small_cluster *it)
{
    stw_scene *scene = stw_set_scene(&it->arena, &it->state, &it->policy, STW_AS_AUTOSCALER);
    stw_groups *groups = &scene->groups;
    stw_plan plan = {0};

    groups->list.items[0].size += groups->list.items[--groups->list.count].size;
    groups->offerings.items[small.index].group = 0;
    memset(groups->of_node, 0, scene->census->node_count * sizeof *groups->of_node);

    stw_course *course = stw_course_start(&it->arena, scene);
    stw_pod_ids homeless = stw_evict(&it->arena, scene, course->sim, &plan);

    return stw_scale_down(stw_scale_up(course, &homeless), &plan);
}

static void each_new_node_is_of_the_offering_that_suits_it(void **context)
{
    small_cluster *it = *context;

    add_groups(it, 10);
    add_pod(it, (small_pod){"big", .cores = 8});
    add_pod(it, (small_pod){"little", .cores = 2});

    const stw_course *course = plan_as_one_group(it);

    assert_int_equal(course->usage.offerings[large.index].added, 1);
    assert_int_equal(course->usage.offerings[small.index].added, 1);
    assert_int_equal(stw_added_to(&course->usage, 0), 2);
    assert_true(stw_cost_after(&course->usage) == 4);
    assert_in_range(100 * stw_cost_floor(&it->arena, course), 370, 400);
}

static void the_offerings_share_their_groups_maximum(void **context)
{
    small_cluster *it = *context;

    add_groups(it, 1);
    add_pod(it, (small_pod){"big", .cores = 8});
    add_pod(it, (small_pod){"little", .cores = 2});

    const stw_course *course = plan_as_one_group(it);

    assert_int_equal(course->placements.count, 1);
    assert_string_equal(stw_why_not_open(&course->usage, large), "max node group size reached");
    assert_string_equal(stw_why_not_open(&course->usage, small), "max node group size reached");
}

static void a_node_that_goes_saves_its_own_price(void **context)
{
    small_cluster *it = *context;

    add_groups(it, 10);
    add_node(it, "busy", "large", 8);
    add_node(it, "idle", "small", 2);
    add_pod(it, (small_pod){"big", 8, .spec = "nodeName: busy,"});

    const stw_course *course = plan_as_one_group(it);

    assert_true(stw_cost_before(course->scene) == 4);
    assert_true(stw_cost_after(&course->usage) == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SMALL_CLUSTER(each_new_node_is_of_the_offering_that_suits_it),
        ON_A_SMALL_CLUSTER(the_offerings_share_their_groups_maximum),
        ON_A_SMALL_CLUSTER(a_node_that_goes_saves_its_own_price),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
