/* Plans stay legal when even the smallest evacuation is cut into tranches, however badly its room is shared out. This
 * file has tranches.c with other constants, so the linker leaves out the real one. */
#include "planners/tuning.h"
#include "planners/verify/verify.h"
#include "tests/unit/cases.h"

#undef STW_MOVES_A_TRANCHE
#undef STW_LEAST_TRANCHES
#undef STW_LEAST_NODES_TO_SHARE
#undef STW_MOST_ROOM_MISDEALT

static size_t least_nodes_to_share, tranches_seen;

#define STW_MOVES_A_TRANCHE 1
#define STW_LEAST_TRANCHES 2U
#define STW_LEAST_NODES_TO_SHARE least_nodes_to_share
#define STW_MOST_ROOM_MISDEALT 1e9

#include "planners/down/tranches.h"

stw_tranches cut_finely(stw_accounts *book, const stw_candidates *ranked, const stw_node_ids *removals);

#define stw_cut_into_tranches cut_finely
#include "planners/down/tranches.c" /* NOLINT(bugprone-suspicious-include) */
#undef stw_cut_into_tranches

stw_tranches stw_cut_into_tranches(stw_accounts *book, const stw_candidates *ranked, const stw_node_ids *removals)
{
    stw_tranches tranches = cut_finely(book, ranked, removals);
    size_t packed = 0, drained = 0;

    STW_EACH (tranche, tranches) {
        packed += tranche->packed.count;
        drained += tranche->drained.count;
        assert_true(drained <= packed);
    }
    assert_int_equal(packed, tranches.count ? removals->count : 0);
    assert_int_equal(drained, packed);
    tranches_seen += tranches.count;
    return tranches;
}

static void plan_and_verify(trial *it)
{
    stw_state state = read_state(it, stw_interner_create());
    stw_policy flags = policy;

    least_nodes_to_share = it->number % 3 == 0;
    flags.scale_down_utilization_threshold = 1;
    flags.consolidate = it->number % 5 == 0;

    const stw_plan *plan = stw_make_plan(&it->arena, &state, &flags);
    const stw_verdict *verdict = stw_verify(&it->arena, &state, &flags, plan);

    if (verdict->violations.count)
        stw_fail("%s: %s", verdict->violations.items->step, verdict->violations.items->message);
    it->seen += plan->scale_down.count;
    stw_state_release(&state);
    stw_interner_destroy(state.interner);
}

static void plans_stay_legal(void **unused)
{
    (void)unused;
    assert_true(for_cases("tests/conformance/scale.jsonl.gz", 1, plan_and_verify) > 100);
    assert_true(tranches_seen > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(plans_stay_legal)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
