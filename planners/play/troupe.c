#include "planners/play/troupe.h"

void stw_enter(stw_troupe *troupe, stw_actor *actor)
{
    if (actor->life != STW_UNMADE || stw_refusal_of(&actor->member->pod))
        return;
    actor->denied = actor->id == STW_NONE ? NULL : stw_make_pod(troupe->box, actor->id);
    if (!actor->denied) {
        actor->life = STW_ALIVE;
        troupe->has_acted = true;
    }
}

static void finish(stw_troupe *troupe, stw_actor *actor)
{
    stw_sandbox *box = troupe->box;

    if (actor->held != STW_NONE) {
        stw_release_room(box->sim, actor->id, actor->held);
        stw_free_devices(box->sim, actor->id);
        stw_board_update(box->scheduler.board, stw_class_of(box->sim->snapshot, actor->id), actor->held);
        stw_note_relief(&box->queue);
    } else if (actor->id != STW_NONE) {
        stw_unmake_pod(box, actor->id);
    }
    if (actor->id != STW_NONE)
        stw_refund(box->used, stw_charges_in(box, actor->id), false);
    actor->life = STW_GONE;
    troupe->has_acted = true;
}

/* A spread does not count a terminating pod, while anti-affinity does. One with both is let off both early, which
 * changes only where others land meanwhile. */
void stw_dismiss(stw_troupe *troupe, stw_actor *actor)
{
    stw_sandbox *box = troupe->box;

    if (actor->life >= STW_TERMINATING)
        return;
    troupe->has_acted = true;
    if (actor->life == STW_UNMADE) {
        actor->life = STW_GONE;
    } else if (actor->id == STW_NONE || !stw_is_running(troupe, actor)) {
        finish(troupe, actor);
    } else {
        actor->life = STW_TERMINATING;
        STW_PUSH(box->arena, troupe->terminating, actor);
        if (!actor->member->pod.shape->spreads || actor->member->pod.shape->ports)
            return;
        actor->held = box->sim->nodes[actor->id];
        stw_hold_room(box->sim, actor->id, actor->held);
        stw_withdraw(&box->queue, actor->id);
    }
}

void stw_let_go(stw_troupe *troupe)
{
    STW_EACH (actor, troupe->terminating)
        finish(troupe, *actor);
    troupe->terminating.count = 0;
}
