#include "planners/rehearse/studio.h"
#include "tests/unit/cases.h"

enum {
    SEEDS = 4,
    CHANGES = 6
};

/* Adds a node to the last stage or after it, or drops some. */
static void change_arrivals(stw_arena *arena, stw_itinerary *itinerary, uint64_t draw)
{
    stw_arrivals *arrivals = &itinerary->arrivals;
    size_t templates = itinerary->scene->snapshot->templates.count;

    if (draw % 4 == 0 && arrivals->count)
        arrivals->count = draw / 4 % arrivals->count;
    else if (templates)
        STW_PUSH(arena, *arrivals,
                 (stw_arrival){(uint32_t)(draw / 8 % templates), stw_last_stage(itinerary) + (int)(draw / 4 % 2)});
}

static void assert_same(const stw_run *one, const stw_run *other)
{
    assert_int_equal(one->queue.log.count, other->queue.log.count);
    assert_int_equal(one->queue.victims.count, other->queue.victims.count);
    assert_int_equal(one->stranded.count, other->stranded.count);
    assert_int_equal(one->stage_starts.count, other->stage_starts.count);
    assert_int_equal(one->scheduler.draws, other->scheduler.draws);
    assert_int_equal(one->scheduler.steps, other->scheduler.steps);
    for (size_t index = 0; index < one->queue.log.count; index++)
        assert_memory_equal(&one->queue.log.items[index], &other->queue.log.items[index], sizeof(stw_scheduled));
    for (size_t index = 0; index < one->stranded.count; index++)
        assert_int_equal(one->stranded.items[index], other->stranded.items[index]);
}

static void compare_runs(trial *it, const stw_scene *scene, uint64_t seed)
{
    stw_itinerary itinerary = stw_itinerary_start(&it->arena, scene, true);
    stw_studio *studio = stw_open_studios(&it->arena, 1);

    for (uint64_t change = 0; change <= CHANGES; change++) {
        change_arrivals(&it->arena, &itinerary, stw_scramble(seed, change));
        if (change >= CHANGES - 1 && change - (CHANGES - 1) < scene->census->node_count && seed % 3 == 0)
            stw_add_leaver(&it->arena, &itinerary, (stw_node_id)(change - (CHANGES - 1)), 1);

        stw_run *fresh = stw_run_start(&it->arena, &itinerary, seed), *again = stw_take_up(studio, &itinerary, seed);
        size_t kept = again->queue.log.count;

        stw_run_through(fresh);
        stw_run_stages(again);
        stw_run_waves(again);
        assert_same(again, fresh);
        it->seen += studio->spared_steps && kept && again->queue.log.count > kept;
    }
}

static void runs_agree(trial *it)
{
    stw_interner *interner = stw_interner_create();
    stw_state state = read_state(it, interner);
    stw_policy own = policy;

    own.placement = STW_SCHEDULER_PLACEMENT;

    const stw_scene *scene = stw_set_scene(&it->arena, &state, &own, STW_AS_AUTOSCALER);

    for (uint64_t seed = 0; seed < SEEDS; seed++)
        compare_runs(it, scene, it->number * SEEDS + seed);
    stw_state_release(&state);
    stw_interner_destroy(interner);
}

static void a_run_that_is_taken_up_is_the_same_as_a_new_one(void **state)
{
    (void)state;
    assert_true(for_cases("tests/conformance/scale.jsonl.gz", 1, runs_agree) > 100);
    assert_true(for_cases("tests/conformance/devices.jsonl.gz", 1, runs_agree) > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_that_is_taken_up_is_the_same_as_a_new_one)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
