/* Choosing volumes for a pod's waiting claims. */
#pragma once

#include "kernel/simulation/simulation.h"

typedef struct {
    const stw_pvc_record *claim;
    const stw_volume_record *volume; /* null: one is to be provisioned */
} stw_volume_choice;

typedef STW_LIST(stw_volume_choice) stw_volume_choices;

/* Whether a waiting claim has neither a volume nor a selected node yet. */
bool stw_is_choosing(const stw_simulation *sim, const stw_pvc_record *claim);

/* Whether a free volume is one that the claim could have, on a node that it reaches. */
bool stw_volume_suits(const stw_volume *volume, const stw_pvc *claim);

/* What placing a pod of the class on a node that takes it would bind: each claim once, in the order of choosing. */
void stw_choose_volumes(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_node_id node,
                        stw_volume_choices *choices);

/* 0 to 100: how tightly the claims fit the volumes that they chose. */
int stw_capacity_score(const stw_volume_choices *choices);

/* For a choice that someone else made: why the waiting claim cannot have the volume of this name (null: a new one) on
 * this node, or STW_FITS and the volume. */
stw_refusal stw_judge_volume(const stw_simulation *sim, const stw_pvc_record *claim, stw_str name, stw_node_id node,
                             const stw_volume_record **volume);
