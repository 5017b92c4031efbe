#include "planners/down/displaced_room.h"

#include "kernel/base/rank.h"
#include "kernel/filters/filter.h"
#include "kernel/search/search.h"
#include "planners/course/batches.h"

static stw_ranking largest_first(const stw_course *course, const uint64_t *staying)
{
    const stw_scene *scene = course->scene;
    stw_ranking pods = {0};

    STW_EACH (pod, scene->displaced)
        if (stw_has_bit(staying, scene->census->homes[*pod]))
            STW_PUSH(course->arena, pods,
                     (stw_ranked){stw_falling(stw_bulk_of(stw_class_of(scene->snapshot, *pod)->asks)), *pod});
    stw_rank(course->arena, &pods);
    return pods;
}

static stw_node_id find_room(stw_simulation *sim, stw_pod_id pod, const uint64_t *staying)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);
    stw_node_id count = (stw_node_id)sim->snapshot->node_count;
    stw_node_id node = stw_first_fit(sim, class, (stw_area){.end = count, staying});

    return node == STW_NONE ? stw_first_fit(sim, class, (stw_area){.end = count}) : node;
}

void stw_hold_room_for_displaced(stw_course *course, const stw_node_ids *leaving, stw_pod_id *stuck)
{
    stw_simulation *sim = course->sim;
    uint64_t *staying = STW_COPY(course->arena, sim->present, sim->node_capacity / 64);
    stw_mark untouched = stw_trail_mark(sim);
    stw_landings landings = {0};

    STW_EACH (node, *leaving)
        stw_clear_bit(staying, *node);

    stw_ranking pods = largest_first(course, staying);

    /* They land for a moment, so that each meets the others in every filter. */
    STW_EACH (each, pods)
        stw_vacate(sim, each->id);
    STW_EACH (each, pods) {
        stw_node_id node = find_room(sim, each->id, staying);

        if (node != STW_NONE) {
            stw_reserve_and_bind(sim, each->id, node, NULL);
            STW_PUSH(course->arena, landings, (stw_landing){each->id, node});
        }
    }
    stw_trail_undo(sim, untouched);
    STW_EACH (landing, landings) {
        stw_hold_room(sim, landing->pod, landing->node);
        stw_allocate_devices(sim, landing->pod, landing->node);
        for (size_t index = 0; !stw_has_bit(staying, landing->node) && index < leaving->count; index++)
            if (leaving->items[index] == landing->node)
                stuck[index] = landing->pod;
    }
}
