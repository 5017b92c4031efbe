#include "planners/down/waves.h"

#include "kernel/base/rank.h"
#include "planners/drain_rules.h"

stw_wave stw_wave_start(stw_arena *arena, const stw_scene *scene)
{
    size_t budgets = stw_state_count(scene->state, STW_BUDGETS);

    return (stw_wave){scene, 1, STW_NEW(arena, int64_t, budgets), STW_NEW(arena, int64_t, budgets)};
}

const stw_budget *stw_used_up_budget(const stw_wave *wave, stw_pod_id pod)
{
    STW_EACH (budget, *stw_budgets_over(wave->scene, pod))
        if (wave->spent_in[*budget] == wave->number &&
            wave->spent[*budget] >= wave->scene->budgets[*budget]->disruptions_allowed)
            return wave->scene->budgets[*budget];
    return NULL;
}

void stw_wave_spend(stw_wave *wave, stw_pod_id pod)
{
    STW_EACH (budget, *stw_budgets_over(wave->scene, pod)) {
        wave->spent[*budget] = wave->spent_in[*budget] == wave->number ? wave->spent[*budget] + 1 : 1;
        wave->spent_in[*budget] = wave->number;
    }
}

typedef struct {
    const stw_scene *scene;
    stw_map spent;        /* by budget and wave */
    uint32_t *first_open; /* by budget: every earlier wave has used it up */
} ledger;

static bool is_used_up(const ledger *book, uint32_t budget, uint32_t wave)
{
    return STW_MAP_GET(&book->spent, budget, wave).number >=
           (size_t)STW_MAX(book->scene->budgets[budget]->disruptions_allowed, 1);
}

/* Books a node, whose pods are under these budgets, in the first wave that it can join. */
static uint32_t book_first_wave(stw_arena *arena, ledger *book, const stw_numbers *budgets)
{
    uint32_t wave = 0;

    STW_EACH (budget, *budgets)
        wave = STW_MAX(wave, book->first_open[*budget]);
    for (size_t index = 0; index < budgets->count;) {
        bool used_up = is_used_up(book, budgets->items[index], wave);

        wave += used_up;
        index = used_up ? 0 : index + 1;
    }
    STW_EACH (budget, *budgets) {
        STW_MAP_AT(arena, &book->spent, *budget, wave)->number++;
        while (book->first_open[*budget] >= wave && is_used_up(book, *budget, book->first_open[*budget]))
            book->first_open[*budget]++;
    }
    return wave;
}

void stw_order_for_waves(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_ids *nodes)
{
    ledger book = {scene, .first_open = STW_NEW(arena, uint32_t, stw_state_count(scene->state, STW_BUDGETS))};
    stw_ranking ranking = {0};
    stw_numbers budgets = {0};

    if (!stw_state_count(scene->state, STW_BUDGETS))
        return;
    STW_EACH (node, *nodes) {
        budgets.count = 0;
        STW_EACH_POD_ON (pod, sim, *node)
            if (stw_fate_of(scene, pod) == STW_MOVES)
                STW_EACH (budget, *stw_budgets_over(scene, pod))
                    STW_PUSH(arena, budgets, *budget);
        STW_PUSH(arena, ranking, (stw_ranked){book_first_wave(arena, &book, &budgets), *node});
    }
    stw_rank(arena, &ranking);
    for (size_t index = 0; index < nodes->count; index++)
        nodes->items[index] = ranking.items[index].id;
}
