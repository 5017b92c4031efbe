#include "planners/explain/fates.h"

static stw_fate *note(stw_arena *arena, stw_map *fates, stw_str name, stw_outcome outcome)
{
    void **place = &STW_MAP_AT(arena, fates, name, 0)->pointer;
    stw_fate *fate = *place ? *place : STW_NEW(arena, stw_fate, 1);

    *place = fate;
    fate->outcome = outcome;
    return fate;
}

/* The nodes that go are there too. A pod's key has a slash, so the two cannot clash. */
stw_map stw_gather_fates(stw_arena *arena, const stw_plan *plan)
{
    stw_map fates = {0};

    STW_EACH (eviction, plan->evictions)
        note(arena, &fates, eviction->pod, eviction->at <= plan->now ? STW_REMOVED : STW_KEPT)->eviction = eviction;
    STW_EACH (preemption, plan->preemptions)
        STW_EACH (victim, preemption->victims)
            note(arena, &fates, *victim, STW_REMOVED)->is_preempted = true;
    STW_EACH (placement, plan->placements)
        note(arena, &fates, placement->pod, STW_PLACED)->to = placement->node;
    STW_EACH (stuck, plan->unschedulable)
        note(arena, &fates, stuck->pod, STW_LEFT_UNSCHEDULABLE);
    STW_EACH (removal, plan->scale_down) {
        note(arena, &fates, removal->node, STW_REMOVED);
        STW_EACH (move, removal->moves)
            note(arena, &fates, move->pod, STW_MOVED)->to = move->to;
    }
    return fates;
}

stw_fate stw_fate_of(const stw_map *fates, const stw_pod *pod)
{
    const stw_fate *own = STW_MAP_GET(fates, pod->key, 0).pointer;
    stw_fate fate = own ? *own : (stw_fate){.outcome = STW_KEPT};

    if (fate.outcome == STW_KEPT && STW_MAP_GET(fates, pod->node, 0).pointer)
        fate.outcome = STW_REMOVED;
    return fate;
}
