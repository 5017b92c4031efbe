#include "kernel/scores/scorer.h"

const stw_scorer *const stw_scorers[STW_SCORER_COUNT] = {
    [STW_BY_TAINTS] = &stw_taint_scorer,  [STW_BY_NODE_AFFINITY] = &stw_node_affinity_scorer,
    [STW_BY_SPREAD] = &stw_spread_scorer, [STW_BY_POD_AFFINITY] = &stw_pod_affinity_scorer,
    [STW_BY_FIT] = &stw_fit_scorer,       [STW_BY_BALANCE] = &stw_balance_scorer,
    [STW_BY_IMAGES] = &stw_image_scorer,
};

/* A token for all that a sheet reads of a class. What its pods hold stands for the requests that the balance counts. */
static uintptr_t request_of(stw_builder *builder, const stw_class *class)
{
    const stw_node_set *searched = stw_wants_local_devices(class) ? class->reach : NULL;
    uintptr_t room = STW_TOKEN(builder, class->asks, STW_TOKEN(builder, class->profile, searched));

    return STW_TOKEN(builder, room, STW_TOKEN(builder, class->holds, stw_scored_requests(class->shape)));
}

static const stw_preferences *preferences_of(stw_builder *builder, const stw_class *class, uint32_t *requests)
{
    stw_preferences *preferences = STW_NEW(builder->arena, stw_preferences, 1);

    for (stw_scorer_id id = 0; id < STW_SCORER_COUNT; id++)
        if (class->profile->weights[id] && stw_scorers[id]->prepare(builder, class, preferences) &&
            stw_scorers[id]->score)
            preferences->varying |= 1U << id;

    stw_map_value *known = STW_MEMO(builder, stw_scorers, request_of(builder, class));

    if (!known->number)
        known->number = ++*requests;
    preferences->request = (uint32_t)known->number;
    return preferences;
}

void stw_prepare_scores(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;
    uint32_t requests = 0;

    snapshot->zones =
        stw_label_topology(&builder->index, stw_intern_text(builder->state->interner, "topology.kubernetes.io/zone"));
    snapshot->lowest_priority = INT32_MAX;
    STW_EACH (class, snapshot->classes) {
        snapshot->lowest_priority = STW_MIN(snapshot->lowest_priority, class->shape->priority);
        for (stw_scorer_id id = 0; id < STW_SCORER_COUNT; id++)
            if (stw_scorers[id]->note)
                stw_scorers[id]->note(builder, class);
    }
    STW_EACH (class, snapshot->classes)
        if (class->is_placeable)
            class->preferences = preferences_of(builder, class, &requests);
}

void stw_score(stw_board *board, const stw_class *class)
{
    stw_start_cohorts(board);
    STW_EACH_BIT (id, class->preferences->varying, 0) {
        stw_scorers[id]->score(board, class);
        STW_EACH_COHORT (cohort, board) {
            cohort->total += cohort->scores[id] * class->profile->weights[id];
            cohort->raw = 0;
        }
    }
}
