/* Waves: removals that the PodDisruptionBudgets and the NodePools' budgets allow at the same time. */
#pragma once

#include "planners/scene/scene.h"

/* What has gone of one NodePool. */
typedef struct {
    int64_t wave;                               /* the last that has removed any */
    int64_t before;                             /* in the waves before that one */
    int64_t spent[STW_DISRUPTION_REASON_COUNT]; /* in that one */
} stw_pool_losses;

/* What the current wave has spent of each budget. Raise `number` to start the next wave, in which every budget is whole
 * again. */
typedef struct {
    const stw_scene *scene;
    int64_t number;
    int64_t *spent_in; /* by budget: the last wave that spent some of it */
    int64_t *spent;
    stw_pool_losses *losses; /* by group; null where no such budgets apply */
} stw_wave;

/* Wave 1. */
stw_wave stw_wave_start(stw_arena *arena, const stw_scene *scene);

/* A budget over the pod that the wave has used up, or null. Ask for all of a node's pods before spending for any. */
const stw_pdb *stw_used_up_pdb(const stw_wave *wave, stw_pod_id pod);
void stw_wave_spend(stw_wave *wave, stw_pod_id pod);

/* The same for the budgets of a node's NodePool. A wave may always remove one, since a drain obeys no such budget. */
bool stw_is_pool_used_up(const stw_wave *wave, stw_node_id node);
void stw_wave_spend_node(stw_wave *wave, stw_node_id node);

/* Spends for the node and for the pods that its drain moves, in the next wave if this one cannot take it. Returns the
 * wave. */
int64_t stw_join_wave(stw_wave *wave, const stw_simulation *sim, stw_node_id node);

/* Lists the budgets over each of the node's moving pods, in place of what the list had. */
void stw_list_budgets(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_id node,
                      stw_numbers *pdbs);

/* What every wave has spent of each budget, while nodes are given their waves in any order. */
typedef struct stw_wave_ledger stw_wave_ledger;

stw_wave_ledger *stw_open_wave_ledger(stw_arena *arena, const stw_scene *scene);

/* Books a node, whose pods are under these budgets, in the first wave that it can join. Returns that, from 0. */
uint32_t stw_book_first_wave(stw_wave_ledger *book, const stw_numbers *pdbs);

/* Reorders nodes that are to go so that they need few waves. */
void stw_order_for_waves(stw_arena *arena, const stw_scene *scene, const stw_simulation *sim, stw_node_ids *nodes);
