#include "planners/down/evacuate.h"

#include "kernel/base/relay.h"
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
    for (size_t word = 0; word < stw_words_for(sim->node_count); word++)
        STW_EACH_BIT (node, is_listed[word], 64 * word)
            STW_EACH_POD_ON (pod, sim, node)
                if (stw_drainability_of(course->scene, pod) == STW_MOVES)
                    STW_PUSH(course->arena, pods, pod);
    STW_SORT(pods, stw_by_id);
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

static stw_proposal propose_moves(stw_mover *mover, const stw_evacuation *order, const stw_tranche *tranche)
{
    stw_pod_ids left_out = {0};
    stw_pack_order packing = {mover->course,
                              stw_lots_on(mover, &tranche->packed),
                              tranche->hosts,
                              order->may_open,
                              .for_moves = true,
                              .size_bias = order->may_open ? 0 : STW_EVACUATION_SIZE_BIAS,
                              .rounds = order->may_open ? STW_PACKING_ROUNDS : 1,
                              .seed = order->seed};

    STW_EACH (lot, packing.lots)
        lot->class = order->hopes_for_levels ? without_host_spreads(mover->course, lot->class) : lot->class;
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

static void note_landings(const evacuating *it, const stw_proposal *proposal)
{
    STW_EACH (landing, proposal->landings)
        it->meant[landing->pod] = landing->node;
}

/* Sets each pod's proposed room aside until its own node is drained, so that no earlier pod takes it. */
static void hold_room(const evacuating *it, stw_node_id home)
{
    stw_simulation *sim = it->course->sim;

    stw_prefetch_residents(sim->snapshot, home);
    STW_EACH_POD_ON (pod, sim, home)
        if (has_room_held(it, pod))
            stw_hold_room(sim, pod, it->meant[pod]);
    stw_trail_commit(sim);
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
            stw_prefetch_landing(course->sim, each->id, it->meant[each->id]);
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

static evacuating start_evacuating(stw_mover *mover, const stw_evacuation *order)
{
    stw_course *course = mover->course;
    const stw_census *census = course->scene->census;

    STW_RESERVE(course->arena, course->departures, order->nodes.count);
    STW_EACH (node, order->nodes)
        stw_clear_bit(mover->hosts, *node);
    return (evacuating){mover, course, order, .meant = stw_new_ids(course->arena, census->pod_count),
                        STW_NEW(course->arena, stw_ceiling, stw_words_for(census->node_count + 1))};
}

static void prefetch_next(const evacuating *it, const stw_node_ids *nodes, const stw_node_id *node)
{
    if (++node < nodes->items + nodes->count) {
        stw_prefetch_pod_ids(it->course->sim, *node);
        stw_prefetch(&it->meant[it->course->scene->census->starts[*node]]);
    }
}

static void carry_out(evacuating *it, const stw_tranche *tranche)
{
    STW_EACH (node, tranche->packed) {
        prefetch_next(it, &tranche->packed, node);
        hold_room(it, *node);
    }
    STW_EACH (host, tranche->hosts)
        raise_ceiling(it, *host);
    STW_EACH (node, tranche->drained) {
        prefetch_next(it, &tranche->drained, node);
        take_turn(it, *node);
    }
}

void stw_evacuate(stw_mover *mover, stw_evacuation *order)
{
    stw_course *course = mover->course;
    evacuating it = start_evacuating(mover, order);
    stw_tranche all = {order->nodes, stw_list_hosts(mover), .drained = order->nodes};

    it.proposal = order->proposal ? *order->proposal : propose_moves(mover, order, &all);
    note_landings(&it, &it.proposal);
    STW_RESERVE(course->arena, course->moves, it.proposal.landings.count + it.proposal.landings.count / 8);
    stw_order_for_waves(course->arena, course->scene, course->sim, &all.drained);
    carry_out(&it, &all);
}

typedef struct {
    evacuating drains;
    const stw_tranches *tranches;
    const stw_course *frozen;
    stw_arena **scratch; /* by worker, as are the convoys, whose arrays would be dear to make for each tranche */
    stw_convoys *convoys;
} relay;

/* It writes only its own pods' part of `meant`, which no drain reads before its own. */
static void pack_tranche(void *context, size_t number, int worker)
{
    const relay *work = context;
    stw_arena *scratch = work->scratch[worker];
    stw_course *view = stw_course_view(scratch, work->frozen);
    stw_mover mover = {view, scratch, .convoys = work->convoys[worker]};

    mover.convoys.classes = (stw_unit_classes){.course = view};

    stw_proposal proposal = propose_moves(&mover, work->drains.order, &work->tranches->items[number]);

    note_landings(&work->drains, &proposal);
    work->convoys[worker] = mover.convoys;
    stw_arena_rewind(scratch);
}

/* Until its turn, a tranche's hosts are only reserves: no room is yet held there, so they look emptier than they will
 * be. */
static void drain_tranche(void *context, size_t number, int worker)
{
    relay *work = context;
    const stw_tranche *tranche = &work->tranches->items[number];

    (void)worker;
    STW_EACH (host, tranche->hosts) {
        if (*host < work->frozen->scene->census->node_count) {
            stw_set_bit(work->drains.mover->hosts, *host);
            stw_clear_bit(work->drains.mover->reserves, *host);
        }
    }
    carry_out(&work->drains, tranche);
}

void stw_evacuate_in_tranches(stw_mover *mover, const stw_evacuation *order, const stw_tranches *tranches,
                              const stw_course *frozen)
{
    stw_arena *arena = mover->course->arena;
    int threads = stw_threads_for(frozen->scene);
    relay work = {start_evacuating(mover, order), tranches, frozen, stw_arena_children(arena, (size_t)threads),
                  STW_NEW(arena, stw_convoys, (size_t)threads)};
    size_t moves = 0;

    for (int worker = 0; worker < threads; worker++)
        work.convoys[worker].arena = stw_arena_child(arena);
    STW_EACH (tranche, *tranches)
        moves += tranche->moves;
    STW_RESERVE(arena, mover->course->moves, moves + moves / 8);
    work.drains.proposal.first_new = (stw_node_id)frozen->sim->node_count;
    mover->reserves = mover->hosts;
    mover->hosts = STW_NEW(arena, uint64_t, stw_words_for(frozen->scene->census->node_count + 1));
    stw_relay(arena, threads, tranches->count, pack_tranche, drain_tranche, &work);
    mover->reserves = NULL;
    for (int worker = 0; worker < threads; worker++)
        stw_arena_release(work.scratch[worker]);
}
