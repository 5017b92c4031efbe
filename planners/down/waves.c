#include "planners/down/waves.h"

#include "kernel/base/rank.h"
#include "planners/scene/drain_rules.h"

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
    uint32_t allowed;    /* in each wave; at least 1 */
    uint32_t first_open; /* every earlier wave has used it up */
} account;

typedef struct {
    account *accounts; /* by budget */
    stw_map spent;     /* by budget and wave */
} ledger;

static bool is_used_up(const ledger *book, uint32_t budget, uint32_t wave)
{
    return STW_MAP_GET(&book->spent, budget, wave).number >= book->accounts[budget].allowed;
}

/* Books a node, whose pods are under these budgets, in the first wave that it can join. */
static uint32_t book_first_wave(stw_arena *arena, ledger *book, const stw_numbers *budgets)
{
    uint32_t wave = 0;

    STW_EACH (budget, *budgets)
        wave = STW_MAX(wave, book->accounts[*budget].first_open);
    STW_EACH (budget, *budgets)
        stw_map_prefetch(&book->spent, *budget, wave);
    for (size_t index = 0; index < budgets->count;) {
        bool used_up = is_used_up(book, budgets->items[index], wave);

        wave += used_up;
        index = used_up ? 0 : index + 1;
    }
    STW_EACH (budget, *budgets) {
        uint32_t *first_open = &book->accounts[*budget].first_open;

        STW_MAP_AT(arena, &book->spent, *budget, wave)->number++;
        while (*first_open >= wave && is_used_up(book, *budget, *first_open))
            ++*first_open;
    }
    return wave;
}

static void list_budgets(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_id node,
                         stw_numbers *budgets)
{
    budgets->count = 0;
    stw_warm_budgets(scene, node);
    STW_EACH_POD_ON (pod, sim, node)
        if (stw_fate_of(scene, pod) == STW_MOVES)
            STW_EACH (budget, *stw_budgets_over(scene, pod))
                STW_PUSH(arena, *budgets, *budget);
}

void stw_order_for_waves(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_ids *nodes)
{
    size_t count = stw_state_count(scene->state, STW_BUDGETS);
    ledger book = {.accounts = STW_NEW(arena, account, count)};
    stw_ranking ranking = {0};
    stw_numbers budgets = {0};

    if (!count)
        return;
    for (size_t budget = 0; budget < count; budget++)
        book.accounts[budget].allowed = (uint32_t)STW_MAX(scene->budgets[budget]->disruptions_allowed, 1);
    STW_EACH (node, *nodes) {
        list_budgets(arena, scene, sim, *node, &budgets);
        STW_PUSH(arena, ranking, (stw_ranked){book_first_wave(arena, &book, &budgets), *node});
    }
    stw_rank(arena, &ranking);
    for (size_t index = 0; index < nodes->count; index++)
        nodes->items[index] = ranking.items[index].id;
}
