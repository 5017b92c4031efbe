#include "planners/repair/gang_nodes.h"

#include "kernel/simulation/shortfall.h"
#include "planners/course/batches.h"
#include "planners/scene/karpenter/launches.h"

static const stw_class *largest_class(const stw_snapshot *snapshot, const stw_pod_ids *pods)
{
    const stw_class *largest = stw_class_of(snapshot, pods->items[0]);

    STW_EACH (pod, *pods)
        if (stw_bulk_of(stw_class_of(snapshot, *pod)->asks) > stw_bulk_of(largest->asks))
            largest = stw_class_of(snapshot, *pod);
    return largest;
}

static stw_offering_id cheapest_for(const stw_draft *draft, const stw_class *class)
{
    const stw_course limits = {draft->scene, .usage = draft->usage};
    stw_offering_id best = STW_NO_OFFERING;

    STW_EACH_OFFERING (id, draft->scene)
        if (stw_may_open_for(&limits, id, class) &&
            (!stw_is_offering(best) ||
             stw_offering_at(draft->scene, id)->weight < stw_offering_at(draft->scene, best)->weight))
            best = id;
    return best;
}

bool stw_widen_for_gangs(stw_draft *draft, const stw_run *run)
{
    const stw_gangs *gangs = &draft->scene->gangs;
    stw_squads squads = stw_form_squads(run->arena, gangs, &(stw_pod_ids){run->stranded.items, run->owed, run->owed});
    bool has_added = false;

    STW_EACH (squad, squads) {
        const stw_class *class = largest_class(draft->scene->snapshot, &squad->pods);

        for (int64_t lacked = run->queue.gang_turns[squad->gang - gangs->list.items].shortfall; lacked > 0; lacked--) {
            stw_offering_id offering = cheapest_for(draft, class);

            has_added |= stw_is_offering(offering) && stw_add_arrival(draft, offering, STW_MOST_STAGES);
        }
    }
    return has_added;
}

bool stw_strands_a_gang(const stw_draft *draft, const stw_run *run)
{
    STW_EACH (pod, run->stranded)
        if (stw_gang_of(&draft->scene->gangs, *pod))
            return true;
    return false;
}

bool stw_gives_up_a_gang(const stw_course *course, const stw_simulation *sim)
{
    STW_EACH (gang, course->scene->gangs.list)
        if (!stw_shortfall(course->sim, gang, NULL) && stw_shortfall(sim, gang, NULL))
            return true;
    return false;
}

bool stw_drop_empty_arrivals(stw_draft *draft, const stw_run *run)
{
    const stw_scene *scene = draft->scene;
    const stw_arrivals *arrivals = &draft->itinerary.arrivals;
    stw_draft thinned = stw_draft_without_arrivals(draft);
    int64_t *seen = STW_NEW(draft->arena, int64_t, stw_offering_count(scene));

    for (size_t index = 0; index < arrivals->count; index++) {
        stw_offering_id offering = scene->offering_of_template[arrivals->items[index].template];
        bool is_prepaid = seen[offering.index]++ < draft->usage.offerings[offering.index].prepaid;

        if (!is_prepaid && run->sim->first_resident[scene->census->node_count + index] != STW_NONE)
            stw_add_arrival(&thinned, offering, arrivals->items[index].stage);
    }
    if (thinned.itinerary.arrivals.count >= arrivals->count || !stw_all_launches_have_a_cause(&thinned.usage))
        return false;
    thinned.rehearsal = draft->rehearsal;
    *draft = thinned;
    return true;
}
