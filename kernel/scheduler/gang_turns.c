#include "kernel/scheduler/gang_turns.h"

#include "kernel/simulation/shortfall.h"

/* How things stood before a gang's turn. */
typedef struct {
    stw_mark mark;
    size_t landings, victims, waiting;
    uint64_t clock, last_relief;
    const stw_nominee *nominees;
} outset;

static outset start_turn(const stw_queue *queue)
{
    const stw_nominees *nominees = &queue->scheduler->nominees;

    return (outset){stw_trail_mark(queue->scheduler->sim),
                    queue->log.count,
                    queue->victims.count,
                    queue->waiting.count,
                    queue->clock,
                    queue->last_relief,
                    STW_COPY(queue->scratch, nominees->items, nominees->count)};
}

static void take_back_turn(stw_queue *queue, const stw_squad *squad, const outset *before)
{
    stw_scheduler *scheduler = queue->scheduler;
    const stw_snapshot *snapshot = scheduler->sim->snapshot;

    stw_trail_undo(scheduler->sim, before->mark);
    while (queue->log.count > before->landings) {
        const stw_scheduled *landing = &queue->log.items[--queue->log.count];

        stw_board_update(scheduler->board, stw_class_of(snapshot, landing->pod), landing->node);
    }
    while (queue->victims.count > before->victims) {
        stw_pod_id victim = queue->victims.items[--queue->victims.count];

        stw_board_update(scheduler->board, stw_class_of(snapshot, victim), scheduler->sim->nodes[victim]);
    }
    for (size_t index = 0; index < scheduler->nominees.count; index++)
        scheduler->nominees.items[index] = before->nominees[index];
    STW_EACH (pod, squad->pods)
        queue->failed_at[snapshot->class_ids[*pod]] = 0;
    queue->waiting.count = before->waiting;
    queue->clock = before->clock;
    queue->last_relief = before->last_relief;
}

/* Lands members until the gang is whole, or none finds a node. Returns the shortfall that is left. */
static int64_t land_squad(stw_queue *queue, const stw_squad *squad)
{
    const stw_scheduler *scheduler = queue->scheduler;
    int64_t shortfall = stw_shortfall(scheduler->sim, squad->gang, scheduler->closed);

    for (size_t landed = SIZE_MAX; shortfall && landed != queue->log.count;) {
        landed = queue->log.count;
        STW_EACH (pod, squad->pods)
            shortfall -= shortfall && scheduler->sim->nodes[*pod] == STW_NONE && stw_try_pod(queue, *pod);
        shortfall = stw_shortfall(scheduler->sim, squad->gang, scheduler->closed);
    }
    return shortfall;
}

static bool would_fall_short_again(const stw_queue *queue, const stw_squad *squad, const stw_gang_turn *last)
{
    STW_EACH (pod, squad->pods)
        if (!stw_would_fail_again(queue, stw_class_of(queue->scheduler->sim->snapshot, *pod), last->failed_at))
            return false;
    return last->pods == squad->pods.count;
}

/* Returns whether the gang is whole. */
static bool try_gang(stw_queue *queue, const stw_squad *squad)
{
    const stw_scheduler *scheduler = queue->scheduler;
    stw_gang_turn *last = &queue->gang_turns[squad->gang - scheduler->gangs.list.items];
    bool allows_overtaking = queue->allows_overtaking;

    if (squad->gang->is_barred || stw_count_missing(scheduler->sim, squad, scheduler->closed) ||
        would_fall_short_again(queue, squad, last))
        return false;

    outset before = start_turn(queue);

    queue->allows_overtaking = false; /* its victims leave only once all have their nodes */
    *last = (stw_gang_turn){.pods = squad->pods.count, .shortfall = land_squad(queue, squad)};
    queue->allows_overtaking = allows_overtaking;
    if (last->shortfall) {
        take_back_turn(queue, squad, &before);
        last->failed_at = queue->clock + 1;
    }
    return !last->shortfall;
}

static stw_squads squads_in_order(stw_queue *queue)
{
    const stw_scheduler *scheduler = queue->scheduler;
    stw_pod_ids pods = {0};

    if (!queue->gang_turns) {
        queue->gang_turns = STW_NEW(scheduler->arena, stw_gang_turn, scheduler->gangs.list.count);
        queue->scratch = stw_arena_child(scheduler->arena);
        queue->scratch->is_large = false;
    }
    STW_EACH (each, queue->order)
        STW_PUSH(queue->scratch, pods, each->id);
    return stw_form_squads(queue->scratch, &scheduler->gangs, &pods);
}

void stw_submit_with_gangs(stw_queue *queue)
{
    const stw_scheduler *scheduler = queue->scheduler;
    const stw_simulation *sim = scheduler->sim;
    stw_squads squads = squads_in_order(queue);
    stw_map is_whole = {0};
    size_t next = 0;

    STW_EACH (each, queue->order) {
        const stw_gang *gang = stw_gang_of(&scheduler->gangs, each->id);
        int32_t priority = stw_class_of(sim->snapshot, each->id)->shape->priority;

        for (; gang && next < squads.count; next++) {
            const stw_squad *squad = &squads.items[next];
            bool is_spare = sim->nodes[each->id] == STW_NONE && STW_MAP_GET(&is_whole, gang, 0).number;

            if (squad->gang > gang && !(is_spare && squad->gang->priority >= priority))
                break;
            if (try_gang(queue, squad))
                STW_MAP_AT(queue->scratch, &is_whole, squad->gang, 0)->number = true;
        }
        if (!gang)
            stw_submit(queue, each->id);
        else if (sim->nodes[each->id] == STW_NONE &&
                 !(STW_MAP_GET(&is_whole, gang, 0).number && stw_try_pod(queue, each->id)))
            STW_PUSH(scheduler->arena, queue->waiting, each->id);
    }
    stw_arena_release(queue->scratch);
}
