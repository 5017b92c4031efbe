#include "planners/down/evacuate.h"

#include "kernel/warming.h"
#include "planners/down/waves.h"
#include "planners/drain_rules.h"
#include "planners/pack/lots.h"
#include "planners/pack/packer.h"

stw_pod_ids stw_moving_pods(const stw_course *course, const stw_node_ids *nodes)
{
    const stw_simulation *sim = course->sim;
    uint64_t *is_listed = STW_NEW(course->arena, uint64_t, stw_words_for(sim->node_count));
    stw_pod_ids pods = {0};

    STW_EACH (node, *nodes)
        stw_set_bit(is_listed, *node);
    for (stw_pod_id pod = 0; pod < course->scene->census->pod_count; pod++)
        if (sim->nodes[pod] != STW_NONE && stw_has_bit(is_listed, sim->nodes[pod]) &&
            stw_fate_of(course->scene, pod) == STW_MOVES)
            STW_PUSH(course->arena, pods, pod);
    return pods;
}

stw_node_ids stw_list_hosts(const stw_mover *mover)
{
    const stw_simulation *sim = mover->course->sim;
    stw_node_ids hosts = {0};

    for (stw_node_id node = 0; node < sim->node_count; node++)
        if (stw_is_present(sim, node) &&
            (node < sim->snapshot->node_count ? stw_has_bit(mover->hosts, node)
                                              : !stw_is_cordoned(sim->snapshot, sim->models[node])))
            STW_PUSH(mover->course->arena, hosts, node);
    return hosts;
}

static stw_proposal propose_moves(const stw_mover *mover, const stw_evacuation *order)
{
    const stw_course *course = mover->course;
    stw_pod_ids pods = stw_moving_pods(course, &order->nodes), left_out = {0};
    stw_pack_order packing = {course,
                              stw_lots_to_move(course, &pods),
                              stw_list_hosts(mover),
                              order->may_open,
                              .for_moves = true,
                              .size_bias = order->may_open ? 0 : 3,
                              .rounds = order->may_open ? 2 : 1,
                              .seed = order->seed};

    return stw_pack_lots(&packing, &left_out);
}

/* Sets aside the room on the nodes that are there. Returns, by pod, where it is meant to go. */
static const stw_node_id *reserve_room(stw_course *course, const stw_proposal *proposal)
{
    stw_node_id *meant = stw_new_ids(course->arena, course->scene->census->pod_count), home = STW_NONE;

    STW_EACH (landing, proposal->landings) {
        if (course->sim->nodes[landing->pod] != home)
            stw_warm_residents(course->scene->snapshot, home = course->sim->nodes[landing->pod]);
        meant[landing->pod] = landing->node;
        if (landing->node < proposal->first_new)
            stw_reserve(course->sim, landing->pod, landing->node);
        stw_trail_commit(course->sim);
    }
    return meant;
}

static void keep_node(stw_mover *mover, const stw_evacuation *order, stw_node_id node)
{
    if (!order->stays_closed && !stw_is_cordoned(mover->course->scene->snapshot, node))
        stw_set_bit(mover->hosts, node);
}

void stw_evacuate(stw_mover *mover, stw_evacuation *order)
{
    stw_course *course = mover->course;

    STW_EACH (node, order->nodes)
        stw_clear_bit(mover->hosts, *node);

    stw_proposal proposal = propose_moves(mover, order);
    const stw_node_id *meant = reserve_room(course, &proposal);

    STW_RESERVE(course->arena, course->moves, proposal.landings.count + proposal.landings.count / 8);
    stw_order_for_waves(course->arena, course->scene, course->sim, &order->nodes);
    STW_EACH (node, order->nodes) {
        stw_trail_commit(course->sim);
        if (order->keeps_limits && stw_why_not_remove(&course->quota, *node)) {
            STW_EACH_POD_ON (pod, course->sim, *node)
                if (meant[pod] < proposal.first_new)
                    stw_release(course->sim, pod, meant[pod]);
        } else if (stw_drain_as_proposed(mover, *node, &proposal, meant)) {
            continue;
        }
        keep_node(mover, order, *node);
    }
}
