#include "planners/repair/elbow_room.h"

#include <math.h>

#include "kernel/search/search.h"
#include "planners/course/batches.h"
#include "planners/tuning.h"

/* The nodes of one template in one stage, and how many more the pods that are crowded out of them would fill. */
typedef struct {
    stw_arrival like;
    double lacked;
} shortage;

typedef STW_LIST(shortage) shortages;

/* A new node that would take the pod if it were emptier, or STW_NONE. */
static stw_node_id crowded_host(const stw_draft *draft, const stw_run *run, const stw_class *class)
{
    static const stw_demand nothing;
    stw_class weightless = *class;
    stw_search search;
    stw_node_id node;

    if (!stw_is_follower(run->sim->snapshot, class))
        return STW_NONE;
    weightless.asks = &nothing;
    stw_search_start(&search, run->sim, &weightless, stw_added_nodes(run->sim));
    do
        node = stw_search_next(&search);
    while (node != STW_NONE &&
           !stw_could_take(draft->scene, stw_offering_of_model(draft->scene, run->sim->models[node]), class));
    return node;
}

static void note_shortage(stw_arena *arena, shortages *all, stw_arrival like, double lacked)
{
    STW_EACH (each, *all) {
        if (each->like.template == like.template && each->like.stage == like.stage) {
            each->lacked += lacked;
            return;
        }
    }
    STW_PUSH(arena, *all, (shortage){like, lacked});
}

static bool has_enough(const stw_draft *draft)
{
    return (STW_MOST_ELBOW_ROOM + 1) * draft->spares >= STW_MOST_ELBOW_ROOM * draft->itinerary.arrivals.count;
}

static bool add_beside(stw_draft *draft, const shortage *each)
{
    size_t alike = 0, before = draft->spares;

    STW_EACH (arrival, draft->itinerary.arrivals)
        alike += arrival->template == each->like.template && arrival->stage == each->like.stage;

    for (size_t count = (size_t)ceil(STW_MAX(each->lacked, STW_ELBOW_ROOM_SHARE * draft->stride * (double)alike));
         count && !has_enough(draft); count--)
        draft->spares +=
            stw_add_arrival(draft, draft->scene->offering_of_template[each->like.template], each->like.stage);
    return draft->spares > before;
}

bool stw_pad_elbow_room(stw_draft *draft)
{
    stw_arrival like = draft->last_crowded;

    draft->last_crowded = (stw_arrival){0};
    draft->stride = 1;
    return like.stage && add_beside(draft, &(shortage){like, 0});
}

bool stw_add_elbow_room(stw_draft *draft, const stw_run *run, stw_pod_ids *pods)
{
    const stw_snapshot *snapshot = draft->scene->snapshot;
    stw_batches batches = stw_gather(run->arena, snapshot, pods);
    stw_pod_ids others = {0};
    shortages all = {0};
    bool has_added = false;

    STW_EACH (batch, batches) {
        stw_node_id host = crowded_host(draft, run, batch->class);

        while (host == STW_NONE && batch->count)
            STW_PUSH(run->arena, others, stw_take(batch));
        if (host != STW_NONE)
            note_shortage(run->arena, &all, run->itinerary->arrivals.items[host - snapshot->node_count],
                          batch->count * stw_bulk_of(batch->class->asks) /
                              stw_worth_of(snapshot->models[run->sim->models[host]]));
    }
    STW_EACH (each, all)
        has_added |= add_beside(draft, each);
    if (!has_added)
        return false;
    draft->last_crowded = all.items[0].like;
    *pods = others;
    return true;
}
