#include "planners/down/evacuate.h"

#include "kernel/simulation/prefetch.h"
#include "planners/binpack/lots.h"
#include "planners/binpack/packer.h"
#include "planners/down/waves.h"
#include "planners/scene/drain_rules.h"
#include "planners/tuning.h"

stw_pod_ids stw_moving_pods(const stw_course *course, const stw_node_ids *nodes)
{
    const stw_simulation *sim = course->sim;
    uint64_t *is_listed = STW_NEW(course->arena, uint64_t, stw_words_for(sim->node_count));
    stw_pod_ids pods = {0};

    STW_EACH (node, *nodes)
        stw_set_bit(is_listed, *node);
    for (stw_pod_id pod = 0; pod < course->scene->census->pod_count; pod++)
        if (sim->nodes[pod] != STW_NONE && stw_has_bit(is_listed, sim->nodes[pod]) &&
            stw_drainability_of(course->scene, pod) == STW_MOVES)
            STW_PUSH(course->arena, pods, pod);
    return pods;
}

static bool has_followers(const stw_snapshot *snapshot, const stw_batches *lots)
{
    STW_EACH (lot, *lots)
        if (stw_is_follower(snapshot, lot->class))
            return true;
    return false;
}

stw_batches stw_lots_on(stw_mover *mover, const stw_node_ids *nodes)
{
    stw_pod_ids pods = stw_moving_pods(mover->course, nodes);
    stw_batches lots = stw_lots_to_move(mover->course, &pods);

    if (!has_followers(mover->course->scene->snapshot, &lots))
        return lots;
    STW_EACH (node, *nodes)
        stw_list_largest_first(mover, *node);
    return stw_lots_of_convoys(&mover->convoys, &lots);
}

stw_node_ids stw_list_hosts(const stw_mover *mover)
{
    const stw_simulation *sim = mover->course->sim;
    stw_node_ids hosts = {0};

    for (stw_node_id node = 0; node < sim->node_count; node++)
        if (stw_is_present(sim, node) &&
            (node < sim->snapshot->node_count ? stw_has_bit(mover->hosts, node)
                                              : !stw_takes_no_moves(mover->course->scene, sim->models[node])))
            STW_PUSH(mover->course->arena, hosts, node);
    return hosts;
}

typedef struct {
    stw_mover *mover;
    stw_course *course;
    const stw_evacuation *order;
    stw_proposal proposal;
    stw_node_id *meant;    /* by pod: where the packer proposes that it go, or STW_NONE */
    stw_ceiling *ceilings; /* of the hosts, by word, so that searches skip the full ones */
} evacuating;

static const stw_class *without_host_spreads(const stw_course *course, const stw_class *class)
{
    if (!class->constraints->spreads.count)
        return class;

    stw_class *copy = STW_COPY(course->arena, class, 1);
    stw_constraints *fewer = STW_COPY(course->arena, class->constraints, 1);

    memset(&fewer->spreads, 0, sizeof fewer->spreads);
    STW_EACH (rule, class->constraints->spreads)
        if (!stw_is_by_node(course->scene->snapshot, rule->pods))
            STW_PUSH(course->arena, fewer->spreads, *rule);
    copy->constraints = fewer;
    return copy;
}

static stw_proposal propose_moves(const evacuating *it)
{
    stw_pod_ids left_out = {0};
    stw_pack_order packing = {it->course,
                              stw_lots_on(it->mover, &it->order->nodes),
                              stw_list_hosts(it->mover),
                              it->order->may_open,
                              .for_moves = true,
                              .size_bias = it->order->may_open ? 0 : STW_EVACUATION_SIZE_BIAS,
                              .rounds = it->order->may_open ? STW_PACKING_ROUNDS : 1,
                              .seed = it->order->seed};

    STW_EACH (lot, packing.lots)
        lot->class = it->order->hopes_for_levels ? without_host_spreads(it->course, lot->class) : lot->class;
    return stw_pack_lots(&packing, &left_out);
}

static void raise_ceiling(const evacuating *it, stw_node_id node)
{
    const stw_simulation *sim = it->course->sim;

    if (node < sim->snapshot->node_count && stw_has_bit(it->mover->hosts, node)) {
        stw_ceiling *ceiling = &it->ceilings[node / 64];

        ceiling->cpu = STW_MAX(ceiling->cpu, sim->free[STW_CPU][node]);
        ceiling->memory = STW_MAX(ceiling->memory, sim->free[STW_MEMORY][node]);
    }
}

static void measure_ceiling(const evacuating *it, size_t word)
{
    if (word >= stw_words_for(it->course->scene->census->node_count))
        return;
    it->ceilings[word] = (stw_ceiling){0};
    STW_EACH_BIT (node, it->mover->hosts[word], 64 * word)
        raise_ceiling(it, (stw_node_id)node);
}

static bool has_room_held(const evacuating *it, stw_pod_id pod)
{
    return it->meant[pod] < it->proposal.first_new;
}

/* Sets each pod's proposed room aside until its own node is drained, so that no earlier pod takes it. */
static void hold_room(evacuating *it)
{
    stw_simulation *sim = it->course->sim;
    stw_node_id home = STW_NONE;

    it->meant = stw_new_ids(it->course->arena, sim->snapshot->census->pod_count);
    it->ceilings = STW_NEW(it->course->arena, stw_ceiling, stw_words_for(sim->snapshot->node_count + 1));
    STW_EACH (landing, it->proposal.landings) {
        if (sim->nodes[landing->pod] != home)
            stw_prefetch_residents(sim->snapshot, home = sim->nodes[landing->pod]);
        it->meant[landing->pod] = landing->node;
        if (has_room_held(it, landing->pod))
            stw_hold_room(sim, landing->pod, landing->node);
        stw_trail_commit(sim);
    }
    for (stw_node_id node = 0; node < sim->snapshot->node_count; node++)
        raise_ceiling(it, node);
}

/* Gives back the room held for those of the mover's pods that did not land where they were meant to. */
static void release_unused(const evacuating *it)
{
    STW_EACH (each, it->mover->pods) {
        if (has_room_held(it, each->id) && it->course->sim->nodes[each->id] != it->meant[each->id]) {
            stw_release_room(it->course->sim, each->id, it->meant[each->id]);
            raise_ceiling(it, it->meant[each->id]);
        }
    }
}

static void land_as_meant(evacuating *it, stw_pod_id pod)
{
    stw_simulation *sim = it->course->sim;
    stw_mark mark = stw_trail_mark(sim);

    if (it->meant[pod] == STW_NONE || sim->nodes[pod] != STW_NONE)
        return;
    if (has_room_held(it, pod))
        stw_release_room(sim, pod, it->meant[pod]);

    stw_node_id node = stw_try_proposed(it->course, &it->proposal, it->meant[pod], stw_class_of(sim->snapshot, pod));

    if (node != STW_NONE)
        stw_move_pod(it->course, pod, node);
    else
        stw_trail_undo(sim, mark);
}

/* Removes the node, lands its pods where the packer proposed, and finds other places for those that a filter refuses
 * there. On failure the course is as it was. */
static bool drain_as_proposed(evacuating *it, stw_node_id node)
{
    stw_course *course = it->course;
    stw_checkpoint before = stw_course_mark(course);

    STW_EACH (each, it->mover->pods)
        if (has_room_held(it, each->id))
            stw_prefetch_host(course->sim, it->meant[each->id]);
    stw_depart(course, node);
    STW_EACH (each, it->mover->pods)
        for (stw_pod_id pod = each->id; pod != STW_NONE; pod = stw_next_in_convoy(&it->mover->convoys, pod))
            land_as_meant(it, pod);
    release_unused(it);

    size_t first_improvised = course->moves.count;

    if (stw_land_the_rest(it->mover, &(stw_search_style){it->mover->choice, it->ceilings, it->proposal.first_new})) {
        for (size_t index = first_improvised; index < course->moves.count; index++)
            measure_ceiling(it, course->moves.items[index].node / 64);
        return true;
    }
    stw_course_undo(course, before);
    STW_EACH (each, it->mover->pods)
        stw_forget_undone(course, &it->proposal, it->meant[each->id]);
    return false;
}

static void take_turn(evacuating *it, stw_node_id node)
{
    stw_course *course = it->course;

    stw_trail_commit(course->sim);
    stw_prefetch_for_drain(course->sim, node);
    stw_list_largest_first(it->mover, node);
    if (!(it->order->keeps_limits && stw_why_not_remove(&course->usage, node)) && drain_as_proposed(it, node))
        return;
    release_unused(it);
    if (!it->order->stays_closed && !stw_is_cordoned(course->scene->snapshot, node))
        stw_set_bit(it->mover->hosts, node);
    raise_ceiling(it, node);
}

void stw_evacuate(stw_mover *mover, stw_evacuation *order)
{
    stw_course *course = mover->course;
    evacuating it = {mover, course, .order = order};

    STW_EACH (node, order->nodes)
        stw_clear_bit(mover->hosts, *node);
    it.proposal = order->proposal ? *order->proposal : propose_moves(&it);
    hold_room(&it);
    STW_RESERVE(course->arena, course->moves, it.proposal.landings.count + it.proposal.landings.count / 8);
    stw_order_for_waves(course->arena, course->scene, course->sim, &order->nodes);
    STW_EACH (node, order->nodes)
        take_turn(&it, *node);
}
