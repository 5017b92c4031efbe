#include "planners/rehearse/run.h"

#include "planners/rehearse/pauses.h"
#include "planners/rehearse/scoresheets.h"
#include "planners/scene/drain_rules.h"

/* Copying a simulation costs a step for so many pods. */
#define PODS_COPIED_PER_STEP 4

#define MOST_PODS_BETWEEN_NODES 4

stw_run *stw_run_start(stw_arena *arena, const stw_itinerary *itinerary, uint64_t seed)
{
    stw_run *run = STW_NEW(arena, stw_run, 1);
    size_t words = stw_words_for(itinerary->scene->census->node_count);

    *run = (stw_run){itinerary, arena, .sim = stw_simulation_copy(arena, itinerary->start)};
    for (size_t word = 0; itinerary->closed && word < words; word++)
        STW_EACH_BIT (node, itinerary->closed[word], 64 * word)
            stw_cordon(run->sim, (stw_node_id)node);
    stw_trail_commit(run->sim);
    run->scheduler = stw_scheduler_for(arena, itinerary->scene, run->sim);
    run->scheduler.closed = itinerary->closed ? STW_COPY(arena, itinerary->closed, words) : NULL;
    run->scheduler.seed = seed;
    run->scheduler.shuffles_nodes = seed / STW_ORDER_SORTS % 2 == 0;
    run->scheduler.is_older = stw_has_older_scheduler(seed);
    run->scheduler.steps = itinerary->scene->census->pod_count / PODS_COPIED_PER_STEP;
    run->queue =
        (stw_queue){&run->scheduler, .replaces_victims = true, .allows_overtaking = stw_allows_overtaking(seed)};
    stw_scheduler_start(&run->scheduler);
    return run;
}

void stw_run_old_nodes(stw_run *run)
{
    stw_order_queue(run->arena, run->sim->snapshot, &run->itinerary->homeless, run->scheduler.seed, &run->order);
    STW_RESERVE(run->arena, run->queue.log, run->order.count);
    STW_EACH (each, run->order)
        STW_PUSH(run->arena, run->queue.waiting, each->id);
    stw_work_off(&run->queue);
    stw_trail_commit(run->sim);
    stw_note_pause(run);
}

/* No nodes become ready in the same instant, and the scheduler does not wait for the last. Here they come in a seeded
 * order, each after it has tried a few more pods. */
static void trickle_in(stw_run *run, size_t count)
{
    stw_scheduler *scheduler = &run->scheduler;
    stw_board *board = scheduler->board;
    uint32_t *late = STW_COPY(run->arena, &board->places[run->sim->node_count - count], count);
    stw_pod_ids waiting = run->queue.waiting;
    size_t pace = 1 + stw_draw(scheduler, MOST_PODS_BETWEEN_NODES);

    for (size_t index = 0; index < count; index++)
        stw_clear_bit(board->open, late[index]);
    run->queue.waiting = (stw_pod_ids){0};
    STW_RESERVE(run->arena, run->queue.waiting, waiting.count);
    for (size_t tried = 0; tried < waiting.count || count; tried++) {
        if (count && tried % pace == 0) {
            size_t next = stw_draw(scheduler, count);

            stw_set_bit(board->open, late[next]);
            late[next] = late[--count];
            stw_note_relief(&run->queue);
        }
        if (tried < waiting.count)
            stw_submit(&run->queue, waiting.items[tried]);
    }
}

static void run_stage(stw_run *run, const stw_arrival *arrivals, size_t count)
{
    stw_node_id first = stw_waits_only_for_new_nodes(&run->queue) ? (stw_node_id)run->sim->node_count : 0;

    STW_PUSH(run->arena, run->stage_starts, run->queue.log.count);
    for (const stw_arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
        stw_add_node(run->sim, arrival->template);
        STW_PUSH(run->arena, run->arrived, *arrival);
    }
    stw_scheduler_see_nodes(&run->scheduler, first);
    stw_note_relief(&run->queue);
    if (stw_scramble(run->scheduler.seed, 0) % 2)
        trickle_in(run, count);
    stw_work_off(&run->queue);
    stw_note_pause(run);
}

void stw_run_stages(stw_run *run)
{
    const stw_arrivals *arrivals = &run->itinerary->arrivals;

    for (size_t first = run->arrived.count, end = first; first < arrivals->count; first = end) {
        while (end < arrivals->count && arrivals->items[end].stage == arrivals->items[first].stage)
            end++;
        run_stage(run, &arrivals->items[first], end - first);
    }
}

static bool is_for_a_leaving_node(const stw_itinerary *itinerary, const stw_class *class)
{
    stw_node_id node = class->pin ? stw_node_named(itinerary->scene->census, class->pin) : STW_NONE;

    return stw_class_has(class, STW_POD_DAEMON) && node != STW_NONE && stw_has_bit(itinerary->closed, node);
}

void stw_list_owed(stw_arena *arena, const stw_itinerary *itinerary, const stw_pod_ids *pods, stw_pod_ids *owed)
{
    const stw_snapshot *snapshot = itinerary->scene->snapshot;
    uint32_t *seen = pods->count ? STW_NEW(arena, uint32_t, snapshot->classes.count) : NULL;

    for (size_t index = 0; index < pods->count; index++) {
        stw_class_id id = snapshot->class_ids[pods->items[index]];
        const stw_class *class = &snapshot->classes.items[id];

        if (++seen[id] > itinerary->excused[id] && !class->is_expendable && !is_for_a_leaving_node(itinerary, class))
            STW_PUSH(arena, *owed, pods->items[index]);
    }
}

static void end_stages(stw_run *run)
{
    run->unplaced = run->queue.waiting;
    run->queue.waiting = (stw_pod_ids){0};
    run->placements = run->queue.log.count;
    stw_list_owed(run->arena, run->itinerary, &run->unplaced, &run->stranded);
    run->owed = run->stranded.count;
}

static void list_evicted(stw_run *run, const stw_leaver *leavers, size_t count)
{
    run->evicted.count = 0;
    for (const stw_leaver *leaver = leavers; leaver < leavers + count; leaver++) {
        STW_EACH_POD_ON (pod, run->sim, leaver->node) {
            const stw_class *class = stw_class_of(run->sim->snapshot, pod);

            if (class->is_expendable ? stw_is_made_again(class)
                                     : stw_drainability_of(run->itinerary->scene, pod) == STW_MOVES)
                STW_PUSH(run->arena, run->evicted, pod);
        }
    }
}

/* kubectl leaves a drained node registered. */
static void delete_nodes(stw_run *run, const stw_leaver *leavers, size_t count)
{
    if (run->itinerary->scene->policy->rules == STW_KUBECTL_RULES)
        return;
    for (const stw_leaver *leaver = leavers; leaver < leavers + count; leaver++)
        stw_remove_node(run->sim, leaver->node);
    run->scheduler.board->registered -= count;
    stw_note_relief(&run->queue);
}

static void drain(stw_run *run, const stw_leaver *leavers, size_t count)
{
    stw_eviction_order order = stw_eviction_order_of(run->scheduler.seed);
    bool evicts_all_first = order == STW_NODE_BY_NODE || order == STW_LARGEST_FIRST;

    list_evicted(run, leavers, count);
    stw_order_evictions(run->arena, run->sim->snapshot, &run->evicted, run->scheduler.seed, &run->order);
    STW_EACH (each, run->order) {
        stw_retire(&run->queue, each->id);
        if (evicts_all_first)
            STW_PUSH(run->arena, run->queue.waiting, each->id);
        else
            stw_submit(&run->queue, each->id);
    }
    stw_work_off(&run->queue);
    delete_nodes(run, leavers, count);
    stw_work_off(&run->queue);
}

/* A pod that still waits could hold up the next wave through its budget, so it gets no further chance. */
static void end_wave(stw_run *run, size_t first_victim)
{
    const stw_snapshot *snapshot = run->sim->snapshot;

    STW_EACH (pod, run->queue.waiting) {
        if (!stw_class_of(snapshot, *pod)->is_expendable) {
            STW_PUSH(run->arena, run->unmoved, *pod);
            STW_PUSH(run->arena, run->stranded, *pod);
        }
    }
    run->queue.waiting.count = 0;
    for (size_t index = first_victim; index < run->queue.victims.count; index++)
        if (stw_is_missed(stw_class_of(snapshot, run->queue.victims.items[index])))
            STW_PUSH(run->arena, run->stranded, run->queue.victims.items[index]);
}

static void run_wave(stw_run *run, const stw_leaver *leavers, size_t count)
{
    size_t first_victim = run->queue.victims.count;

    if (stw_eviction_order_of(run->scheduler.seed) != STW_NODE_BY_NODE) {
        drain(run, leavers, count);
    } else {
        for (size_t index = 0; index < count; index++) {
            drain(run, &leavers[index], 1);
            STW_PUSH(run->arena, run->drain_ends, run->queue.log.count);
        }
    }
    end_wave(run, first_victim);
}

/* No pod is moved to a cordoned node, even if it tolerates that. */
static void close_cordoned(stw_run *run)
{
    stw_board *board = run->scheduler.board;

    for (size_t place = 0; place < board->count; place++)
        if (stw_takes_no_moves(run->itinerary->scene, run->sim->models[board->nodes[place]]))
            stw_clear_bit(board->open, place);
}

void stw_run_waves(stw_run *run)
{
    const stw_leavers *leavers = &run->itinerary->leavers;

    end_stages(run);
    if (!leavers->count)
        return;
    run->pauses.count = 0;
    if (run->stage_starts.count)
        stw_scheduler_see_nodes(&run->scheduler, 0);
    close_cordoned(run);
    for (size_t first = 0, end = 0; first < leavers->count; first = end) {
        while (end < leavers->count && leavers->items[end].wave == leavers->items[first].wave)
            end++;
        run_wave(run, &leavers->items[first], end - first);
        stw_trail_commit(run->sim); /* only a drain of one node is ever undone */
    }
}

void stw_run_through(stw_run *run)
{
    stw_run_old_nodes(run);
    stw_run_stages(run);
    stw_run_waves(run);
}

stw_pod_id stw_first_mover(const stw_run *run, stw_pod_id pod)
{
    for (size_t index = run->queue.log.count; run->queue.victims.count && index-- > run->placements;) {
        const stw_scheduled *landing = &run->queue.log.items[index];

        for (uint32_t victim = 0; victim < landing->victim_count; victim++)
            if (run->queue.victims.items[landing->first_victim + victim] == pod)
                pod = landing->pod;
    }
    return pod;
}

void stw_run_alone(stw_run *run, stw_node_id node, uint64_t seed)
{
    stw_scheduler *scheduler = &run->scheduler;

    if (!run->queue.clock)
        close_cordoned(run);
    stw_reseed(&run->queue, seed);
    stw_clear_bit(scheduler->board->open, scheduler->board->places[node]);
    stw_cordon(run->sim, node);
    if (run->sim->snapshot->heeds_cordons)
        STW_EACH_POD_ON (pod, run->sim, node)
            stw_board_update(scheduler->board, stw_class_of(run->sim->snapshot, pod), node);
    stw_note_relief(&run->queue);
    run_wave(run, &(stw_leaver){node, 1}, 1);
}

void stw_undo_alone(stw_run *run, stw_node_id node)
{
    const stw_snapshot *snapshot = run->sim->snapshot;
    stw_board *board = run->scheduler.board;

    stw_trail_undo(run->sim, 0);
    STW_EACH (landing, run->queue.log)
        stw_board_update(board, stw_class_of(snapshot, landing->pod), landing->node);
    STW_EACH (victim, run->queue.victims)
        stw_board_update(board, stw_class_of(snapshot, *victim), run->sim->nodes[*victim]);
    STW_EACH_POD_ON (pod, run->sim, node)
        stw_board_update(board, stw_class_of(snapshot, pod), node);
    if (!stw_is_cordoned(snapshot, node))
        stw_set_bit(board->open, board->places[node]);
    board->registered = snapshot->node_count;
    run->queue.log.count = run->queue.victims.count = run->drain_ends.count = 0;
    run->unmoved.count = run->stranded.count = 0;
}
