#include "planners/repair/arrange.h"
#include "planners/repair/mend.h"
#include "planners/tuning.h"

/* Returns whether it has added any. Room that is added also eases what came before, so a part is often enough. */
static bool add_nodes(stw_draft *draft, const stw_run *run)
{
    const stw_course *packed = stw_pack_after(draft->scratch, draft, run, &run->unmoved);
    int stage = STW_MAX(stw_last_stage(&draft->itinerary), 1);
    bool has_added = false;
    double due = 1;

    for (size_t node = run->sim->node_count; node < packed->sim->node_count; node++) {
        if (due >= 1) {
            has_added |= stw_add_arrival(draft, stw_offering_in(packed, (stw_node_id)node), stage);
            due--;
        }
        due += stw_may_thin_out(draft) ? STW_WAVE_MENDING_SHARE : 1;
    }
    return has_added;
}

/* A node that is kept, and the room that it can still offer to other stranded pods. */
typedef struct {
    stw_node_id node;
    int64_t *room; /* by resource */
} refuge;

typedef STW_LIST(refuge) refuges;

static refuge refuge_on(stw_arena *arena, const stw_snapshot *snapshot, stw_node_id node)
{
    int64_t *room = STW_NEW(arena, int64_t, snapshot->resources.count);

    for (size_t resource = 0; resource < snapshot->resources.count; resource++)
        room[resource] = snapshot->allocatable[resource][node];
    return (refuge){node, room};
}

static bool would_shelter(const refuge *each, const stw_class *class)
{
    STW_EACH (need, class->asks->needs)
        if (need->amount > each->room[need->resource])
            return false;
    return stw_set_has(class->reach, each->node);
}

static bool take_refuge(refuges *kept, const stw_class *class)
{
    STW_EACH (each, *kept) {
        if (would_shelter(each, class)) {
            STW_EACH (need, class->asks->needs)
                each->room[need->resource] -= need->amount;
            return true;
        }
    }
    return false;
}

/* A node that stays keeps its own pods and takes more, so it makes up for stranded pods up to its whole size. One that
 * is cordoned makes up only for its own. */
void stw_keep_homes(stw_draft *draft, const stw_run *run)
{
    const stw_snapshot *snapshot = draft->scene->snapshot;
    refuges kept = {0};

    for (size_t index = run->owed; index < run->stranded.count; index++) {
        stw_pod_id pod = stw_first_mover(run, run->stranded.items[index]);
        stw_node_id home = snapshot->census->homes[pod];

        if (!take_refuge(&kept, stw_class_of(snapshot, pod)) && stw_keep_node(draft, home, pod) &&
            !draft->order->cordoned)
            STW_PUSH(run->arena, kept, refuge_on(run->arena, snapshot, home));
    }
}

bool stw_mend_waves(stw_draft *draft, const stw_run *run)
{
    if (draft->has_tiers || draft->itinerary.leavers.count < 2)
        return draft->order->adds_for_moves && add_nodes(draft, run);
    stw_arrange_waves(draft);
    return true;
}
