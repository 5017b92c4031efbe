#include "planners/course/batches.h"
#include "planners/repair/elbow_room.h"
#include "planners/repair/gang_nodes.h"
#include "planners/repair/mend.h"
#include "planners/tuning.h"

static double worth_of_pods(const stw_simulation *sim, stw_node_id node)
{
    double worth = 0;

    STW_EACH_POD_ON (pod, sim, node)
        worth += stw_bulk_of(stw_class_of(sim->snapshot, pod)->asks);
    return worth;
}

/* Pods that must be apart would each take a late node of their own. Where the first stage has nearly all nodes, it is
 * cheaper to add just their volume to that, since the scheduler leaves that room spread over all of them. */
static bool add_packed(stw_draft *draft, const stw_run *run, const stw_course *packed, int stage)
{
    bool has_added = false;
    double due = 0;

    for (stw_node_id node = (stw_node_id)run->sim->node_count; node < packed->sim->node_count; node++) {
        stw_offering_id offering = stw_offering_in(packed, node);
        double size = stw_worth_of(&stw_template_of_offering(draft->scene, offering)->node);
        double used = worth_of_pods(packed->sim, node);

        if (stage > 2 || !stw_may_thin_out(draft) ||
            packed->sim->node_count - run->sim->node_count < STW_MANY_SPARSE_NODES || used >= STW_SPARSE_SHARE * size) {
            has_added |= stw_add_arrival(draft, offering, stage);
        } else if ((due += STW_MAX(used, size * STW_SPARSE_SHARE)) >= 0) {
            has_added |= stw_add_arrival(draft, offering, 1);
            due -= size;
        }
    }
    return has_added;
}

/* Returns whether the draft has changed. */
static bool make_room(stw_draft *draft, const stw_run *run, const stw_pod_ids *pods, int stage)
{
    const stw_course *packed = stw_pack_after(draft->scratch, draft, run, pods);
    bool has_changed = false;

    STW_EACH (landing, packed->placements)
        if (landing->node < draft->scene->census->node_count && stw_has_bit(draft->itinerary.closed, landing->node))
            has_changed |= stw_keep_node(draft, landing->node, STW_NONE);
    /* The packer asks for far too few where the scheduler wastes them, as when each pod of a tenant claims a node. */
    for (int left = draft->is_hurried && stw_may_thin_out(draft) ? draft->stride : 1; left; left--)
        has_changed |= add_packed(draft, run, packed, stage);
    return has_changed;
}

/* Takes the small pods that landed in the stage of the bulky ones off their nodes, but holds their room. */
static stw_landings lift_spoilers(const stw_draft *draft, stw_run *run)
{
    stw_landings spoilers = {0};

    if (stw_last_stage(run->itinerary) < STW_MOST_STAGES)
        return spoilers;
    for (size_t index = run->stage_starts.items[run->stage_starts.count - 1]; index < run->placements; index++) {
        const stw_scheduled *landing = &run->queue.log.items[index];

        if (run->sim->nodes[landing->pod] == landing->node && !stw_is_bulky(draft, landing->pod)) {
            STW_PUSH(run->arena, spoilers, (stw_landing){landing->pod, landing->node});
            stw_unbind(run->sim, landing->pod);
            stw_hold_room(run->sim, landing->pod, landing->node);
        }
    }
    return spoilers;
}

/* Small pods get room before the last stage, so that they spoil none of its nodes for the bulky ones. */
static bool make_room_by_size(stw_draft *draft, stw_run *run, const stw_pod_ids *owed)
{
    stw_pod_ids small = {0}, bulky = {0};
    stw_landings spoilers = {0};

    STW_EACH (pod, *owed) {
        stw_pod_ids *sort = stw_is_bulky(draft, *pod) ? &bulky : &small;

        STW_PUSH(run->arena, *sort, *pod);
    }
    if (bulky.count)
        spoilers = lift_spoilers(draft, run);
    STW_EACH (spoiler, spoilers)
        STW_PUSH(run->arena, small, spoiler->pod);

    bool has_changed = small.count && make_room(draft, run, &small, draft->mending_stage);

    if (has_changed)
        STW_EACH (spoiler, spoilers) {
            stw_release_room(run->sim, spoiler->pod, spoiler->node);
            stw_free_devices(run->sim, spoiler->pod);
        }
    return (bulky.count && make_room(draft, run, &bulky, STW_MOST_STAGES)) || has_changed;
}

bool stw_mend_stages(stw_draft *draft, stw_run *run)
{
    stw_pod_ids owed = {run->stranded.items, run->owed, run->owed};
    bool has_changed = stw_add_elbow_room(draft, run, &owed);

    if (owed.count)
        has_changed |=
            draft->mending_stage > 1 ? make_room_by_size(draft, run, &owed) : make_room(draft, run, &owed, 1);
    return has_changed || stw_widen_for_gangs(draft, run);
}

static bool is_in_reach_of_owed(const stw_run *run, stw_node_id node)
{
    for (size_t index = 0; index < run->owed; index++)
        if (stw_set_has(stw_class_of(run->sim->snapshot, run->stranded.items[index])->reach, node))
            return true;
    return false;
}

bool stw_keep_for_unplaced(stw_draft *draft, const stw_run *run, bool is_last_resort)
{
    double share = is_last_resort ? STW_LAST_RESORT_SHARE : STW_ELBOW_ROOM_SHARE * draft->stride;
    stw_node_ids useful = {0};

    STW_EACH (leaver, draft->itinerary.leavers)
        if (is_in_reach_of_owed(run, leaver->node))
            STW_PUSH(run->arena, useful, leaver->node);
    for (size_t index = (size_t)((double)useful.count * (1 - share)); index < useful.count; index++)
        stw_keep_node(draft, useful.items[index], STW_NONE);
    return useful.count > 0;
}

void stw_excuse_unplaced(stw_draft *draft, const stw_run *run)
{
    for (size_t index = 0; index < run->owed; index++)
        draft->itinerary.excused[draft->scene->snapshot->class_ids[run->stranded.items[index]]]++;
    draft->excused += run->owed;
}

static void count_idle(const stw_draft *draft, const stw_run *run, size_t *idle)
{
    const stw_arrivals *arrivals = &draft->itinerary.arrivals;

    for (size_t index = 0; index < arrivals->count; index++)
        idle[arrivals->items[index].template] +=
            arrivals->items[index].stage == STW_MOST_STAGES &&
            run->sim->first_resident[draft->scene->census->node_count + index] == STW_NONE;
}

size_t *stw_count_idle(const stw_draft *draft, stw_run *const *runs, size_t count)
{
    size_t templates = draft->scene->snapshot->templates.count, *least = NULL;

    for (stw_run *const *run = runs; run < runs + count; run++) {
        size_t *idle = STW_NEW((*run)->arena, size_t, templates);

        count_idle(draft, *run, idle);
        for (size_t sort = 0; least && sort < templates; sort++)
            idle[sort] = STW_MIN(idle[sort], least[sort]);
        least = idle;
    }
    return least;
}
