#include "planners/down/waves.h"

#include "kernel/base/rank.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/karpenter/budgets.h"
#include "planners/scene/karpenter/disruption.h"

stw_wave stw_wave_start(stw_arena *arena, const stw_scene *scene)
{
    size_t pdbs = stw_state_count(scene->state, STW_PDBS);

    return (stw_wave){scene, 1, STW_NEW(arena, int64_t, pdbs), STW_NEW(arena, int64_t, pdbs),
                      scene->pools.drainabilities ? STW_NEW(arena, stw_pool_losses, scene->groups.list.count) : NULL};
}

const stw_pdb *stw_used_up_pdb(const stw_wave *wave, stw_pod_id pod)
{
    STW_EACH (budget, *stw_pdbs_over(wave->scene, pod))
        if (wave->spent_in[*budget] == wave->number &&
            wave->spent[*budget] >= wave->scene->pdbs[*budget]->disruptions_allowed)
            return wave->scene->pdbs[*budget];
    return NULL;
}

void stw_wave_spend(stw_wave *wave, stw_pod_id pod)
{
    STW_EACH (budget, *stw_pdbs_over(wave->scene, pod)) {
        wave->spent[*budget] = wave->spent_in[*budget] == wave->number ? wave->spent[*budget] + 1 : 1;
        wave->spent_in[*budget] = wave->number;
    }
}

bool stw_is_pool_used_up(const stw_wave *wave, stw_node_id node)
{
    const stw_pool *pool = wave->losses ? stw_pool_of(wave->scene, node) : NULL;
    const stw_pool_losses *lost = pool ? &wave->losses[wave->scene->groups.of_node[node]] : NULL;

    if (!lost || lost->wave != wave->number)
        return false;

    stw_disruption_reason reason = stw_disruption_reason_of(wave->scene, node);
    int64_t empty = stw_allowance_of(pool, STW_FOR_EMPTY, lost->before),
            underutilized = stw_allowance_of(pool, STW_FOR_UNDERUTILIZED, lost->before);

    return lost->spent[reason] >= (reason == STW_FOR_EMPTY ? empty : underutilized) ||
           lost->spent[STW_FOR_EMPTY] + lost->spent[STW_FOR_UNDERUTILIZED] >= STW_MAX(empty, underutilized);
}

void stw_wave_spend_node(stw_wave *wave, stw_node_id node)
{
    if (!wave->losses || !stw_pool_of(wave->scene, node))
        return;

    stw_pool_losses *lost = &wave->losses[wave->scene->groups.of_node[node]];

    if (lost->wave != wave->number)
        *lost =
            (stw_pool_losses){.wave = wave->number,
                              .before = lost->before + lost->spent[STW_FOR_EMPTY] + lost->spent[STW_FOR_UNDERUTILIZED]};
    lost->spent[stw_disruption_reason_of(wave->scene, node)]++;
}

int64_t stw_join_wave(stw_wave *wave, const stw_simulation *sim, stw_node_id node)
{
    bool is_full = stw_is_pool_used_up(wave, node);

    STW_EACH_POD_ON (pod, sim, node)
        is_full |= stw_drainability_of(wave->scene, pod) == STW_MOVES && stw_used_up_pdb(wave, pod);
    wave->number += is_full;
    stw_wave_spend_node(wave, node);
    STW_EACH_POD_ON (pod, sim, node)
        if (stw_drainability_of(wave->scene, pod) == STW_MOVES)
            stw_wave_spend(wave, pod);
    return wave->number;
}

/* So many make an account one cache line. */
#define EARLY_WAVES 14

typedef struct {
    uint32_t allowed;    /* in each wave; at least 1 */
    uint32_t first_open; /* every earlier wave has used it up */
    uint32_t spent[EARLY_WAVES];
} account;

struct stw_wave_ledger {
    stw_arena *arena;
    account *accounts;   /* by budget */
    stw_map spent_later; /* by budget and wave */
};

stw_wave_ledger *stw_open_wave_ledger(stw_arena *arena, const stw_scene *scene)
{
    size_t count = stw_state_count(scene->state, STW_PDBS);
    stw_wave_ledger book = {arena, .accounts = STW_NEW(arena, account, count)};

    for (size_t budget = 0; budget < count; budget++)
        book.accounts[budget].allowed = (uint32_t)STW_MAX(scene->pdbs[budget]->disruptions_allowed, 1);
    return STW_COPY(arena, &book, 1);
}

static bool is_used_up(const stw_wave_ledger *book, uint32_t budget, uint32_t wave)
{
    const account *its = &book->accounts[budget];

    return (wave < EARLY_WAVES ? its->spent[wave] : STW_MAP_GET(&book->spent_later, budget, wave).number) >=
           its->allowed;
}

uint32_t stw_book_first_wave(stw_wave_ledger *book, const stw_numbers *pdbs)
{
    uint32_t wave = 0;

    STW_EACH (budget, *pdbs)
        wave = STW_MAX(wave, book->accounts[*budget].first_open);
    for (size_t index = 0; index < pdbs->count;) {
        bool used_up = is_used_up(book, pdbs->items[index], wave);

        wave += used_up;
        index = used_up ? 0 : index + 1;
    }
    STW_EACH (budget, *pdbs) {
        account *its = &book->accounts[*budget];

        if (wave < EARLY_WAVES)
            its->spent[wave]++;
        else
            STW_MAP_AT(book->arena, &book->spent_later, *budget, wave)->number++;
        while (its->first_open >= wave && is_used_up(book, *budget, its->first_open))
            its->first_open++;
    }
    return wave;
}

void stw_list_budgets(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_id node,
                      stw_numbers *pdbs)
{
    pdbs->count = 0;
    if (!stw_state_count(scene->state, STW_PDBS))
        return;
    stw_prefetch_pdbs(scene, node);
    STW_EACH_POD_ON (pod, sim, node)
        if (stw_drainability_of(scene, pod) == STW_MOVES)
            STW_EACH (budget, *stw_pdbs_over(scene, pod))
                STW_PUSH(arena, *pdbs, *budget);
}

void stw_order_for_waves(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_ids *nodes)
{
    stw_wave_ledger *book = stw_open_wave_ledger(arena, scene);
    stw_ranking ranking = {0};
    stw_numbers pdbs = {0};

    STW_EACH (node, *nodes) {
        stw_list_budgets(arena, scene, sim, *node, &pdbs);
        STW_PUSH(arena, ranking, (stw_ranked){stw_book_first_wave(book, &pdbs), *node});
    }
    stw_rank(arena, &ranking);
    for (size_t index = 0; index < nodes->count; index++)
        nodes->items[index] = ranking.items[index].id;
}
