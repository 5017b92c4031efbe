#include "kernel/scheduler/scheduler.h"

#include "kernel/scheduler/brackets.h"
#include "kernel/scheduler/feasible.h"
#include "kernel/scheduler/tolls.h"
#include "kernel/scores/winners.h"

/* kube-scheduler never stops at fewer feasible nodes, nor at a lower share than this. */
#define LEAST_SAMPLE 100
#define LEAST_SAMPLED_PERCENT 5

/* A search stops early only on a board with so many places for each that it samples. */
#define PLACES_A_SAMPLED 4

/* A smaller board would use too little of them. */
#define LEAST_NODES_ON_HUGE_PAGES 16384

/* What parts of a cycle cost, in steps. */
#define STEPS_A_CYCLE 4
#define STEPS_A_COUNTER 2
#define STEPS_A_TESTED_NODE 2
#define STEPS_A_SCORED_WORD 8

size_t stw_steps_a_pod(size_t nodes)
{
    return STEPS_A_CYCLE + (1 + STEPS_A_SCORED_WORD) * stw_words_for(nodes);
}

/* A node that is added comes last in its zone. */
static stw_ranking nodes_in_order(const stw_scheduler *scheduler, stw_node_id first)
{
    const stw_simulation *sim = scheduler->sim;
    size_t room = 2 * (sim->node_count - first);
    stw_ranking order = {STW_NEW(scheduler->board_arena, stw_ranked, room), 0, room};

    for (stw_node_id node = first; node < sim->node_count; node++) {
        uint64_t key = scheduler->shuffles_nodes ? stw_scramble(~scheduler->seed, node) >> 16 : 0;

        if (stw_is_present(sim, node))
            order.items[order.count++] = (stw_ranked){(uint64_t)(node >= sim->snapshot->node_count) << 16 | key, node};
    }
    stw_rank(scheduler->board_arena, &order);
    return order;
}

/* kube-scheduler lists one node from each zone in turn. */
void stw_scheduler_see_nodes(stw_scheduler *scheduler, stw_node_id first)
{
    stw_arena_rewind(scheduler->board_arena);

    const stw_simulation *sim = scheduler->sim;
    const stw_topology *zones = sim->snapshot->zones;
    uint32_t *turns = STW_NEW(scheduler->board_arena, uint32_t, zones->domain_count + 1);
    stw_ranking order = nodes_in_order(scheduler, first);
    stw_node_ids open = {0};

    STW_EACH (each, order)
        each->key = turns[STW_MIN(stw_domain_of(sim, zones, each->id), zones->domain_count)]++;
    stw_rank(scheduler->board_arena, &order);
    STW_RESERVE(scheduler->board_arena, open, order.count);
    STW_EACH (each, order)
        if (!scheduler->closed || each->id >= sim->snapshot->node_count || !stw_has_bit(scheduler->closed, each->id))
            open.items[open.count++] = each->id;
    scheduler->board = stw_board_create(scheduler->board_arena, sim, &scheduler->members, open,
                                        stw_count_in_words(sim->present, stw_words_for(sim->node_count)));
    scheduler->board->ignores_balance_before = scheduler->is_older;
    stw_forget_tolls(scheduler);
    scheduler->steps += order.count;
}

uint32_t *stw_count_backlog(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods)
{
    uint32_t *backlog = STW_NEW(arena, uint32_t, snapshot->classes.count);

    STW_EACH (pod, *pods)
        backlog[snapshot->class_ids[*pod]]++;
    return backlog;
}

void stw_scheduler_start(stw_scheduler *scheduler)
{
    const stw_snapshot *snapshot = scheduler->sim->snapshot;

    scheduler->board_arena = stw_arena_child(scheduler->arena);
    scheduler->board_arena->is_large &= scheduler->sim->node_count >= LEAST_NODES_ON_HUGE_PAGES;
    scheduler->members = (stw_members){.arena = scheduler->arena};
    scheduler->nominees = stw_find_nominees(scheduler->arena, snapshot->census);
    stw_scheduler_see_nodes(scheduler, 0);
    if (scheduler->shuffles_nodes)
        scheduler->start = stw_draw(scheduler, scheduler->board->count);
}

void stw_scheduler_set_older(stw_scheduler *scheduler, bool is_older)
{
    scheduler->is_older = scheduler->board->ignores_balance_before = is_older;
}

static void make_way_for_nominees(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;

    STW_EACH (nominee, scheduler->nominees) {
        uint32_t place = nominee->node == STW_NONE ? STW_NONE : board->places[nominee->node];

        if (!stw_has_place(board->candidates, place))
            continue;

        stw_node_trial trial = stw_start_node_trial(scheduler->sim, &scheduler->nominees, pod, nominee->node);

        if (stw_refusal_on_trial(&trial)) {
            stw_clear_bit(board->candidates.bits, place);
            board->candidate_count--;
        }
    }
}

static size_t sample_size(const stw_scheduler *scheduler, const stw_profile *profile)
{
    size_t nodes = scheduler->board->registered;
    int64_t adaptive = STW_MAX(50 - (int64_t)nodes / 125, LEAST_SAMPLED_PERCENT);
    size_t percent = (size_t)(profile->sampled_percent ? profile->sampled_percent : adaptive);

    return scheduler->tries_every_node ? scheduler->board->count : STW_MAX(nodes * percent / 100, LEAST_SAMPLE);
}

static size_t candidates_before(const stw_board *board, size_t place)
{
    stw_places before = board->candidates;

    if (place / 64 < before.first || place / 64 >= before.end)
        return place / 64 < before.first ? 0 : board->candidate_count;
    before.end = place / 64;
    return stw_count_places(board, before) + stw_count_bits(before.bits[place / 64] & (stw_bit(place) - 1));
}

/* Drops the candidates from the first of these places on, and before the second. */
static void drop_between(stw_board *board, size_t first, size_t end)
{
    stw_places words = {board->candidates.bits, STW_MAX(first / 64, board->candidates.first),
                        STW_MIN(stw_words_for(end), board->candidates.end)};

    if (words.first >= words.end)
        return;

    uint64_t head = words.bits[words.first] & stw_bits_before(first, words.first);
    uint64_t tail = words.bits[words.end - 1] & ~stw_bits_before(end, words.end - 1);

    STW_EACH_WORD (word, words)
        words.bits[word] = 0;
    words.bits[words.first] |= head;
    words.bits[words.end - 1] |= tail;
}

/* Keeps the first `size` candidates from the start on, wrapping round. */
static void sample(stw_scheduler *scheduler, size_t size)
{
    stw_board *board = scheduler->board;
    size_t start = scheduler->start % board->count;
    size_t last = (candidates_before(board, start) + size - 1) % board->candidate_count;
    size_t end = stw_nth_place(board, board->candidates, last) + 1;

    if (start < end) {
        drop_between(board, 0, start);
        drop_between(board, end, board->count);
    } else {
        drop_between(board, end, start);
        board->gap = (stw_places){NULL, stw_words_for(end), start / 64};
    }
    board->candidate_count = size;
    scheduler->start = end % board->count;
}

/* Those that a cycle takes whatever it finds. */
static size_t steps_to_filter(const stw_board *board, const stw_class *class)
{
    return STEPS_A_CYCLE + board->words +
           STEPS_A_COUNTER * (class->counted_in.count + class->constraints->conflicts.count);
}

void stw_gather_candidates(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);
    size_t size = sample_size(scheduler, class->profile);

    scheduler->steps += steps_to_filter(board, class);
    if (PLACES_A_SAMPLED * size < board->count && stw_may_stop_early(class))
        stw_find_enough(board, class, scheduler->start % board->count, size + 1 + scheduler->nominees.count);
    else
        scheduler->steps += STEPS_A_TESTED_NODE * stw_find_feasible(board, class);
    make_way_for_nominees(scheduler, pod);
    if (board->candidate_count > size)
        sample(scheduler, size);
}

stw_node_id stw_choose_candidate(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);

    if (board->candidate_count == 1)
        return board->nodes[stw_nth_place(board, board->candidates, 0)];
    scheduler->steps += STEPS_A_SCORED_WORD * board->breadth;
    stw_trim_places(&board->candidates);
    stw_score(board, class);

    stw_places tied = stw_best_places(board, class);

    return board->nodes[stw_nth_place(board, tied, stw_draw(scheduler, stw_count_places(board, tied)))];
}

stw_node_id stw_choose_by_bracket(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);
    size_t size = STW_MIN(sample_size(scheduler, class->profile), board->count);
    const stw_bracket *bracket = stw_bracket_for(scheduler, class, stw_words_for(size));
    size_t feasible = bracket ? stw_feasible_in_all(bracket) : 0;

    if (feasible < 2)
        return STW_NONE;

    size_t lowest = stw_nth_feasible(bracket, 0), highest = stw_nth_feasible(bracket, feasible - 1);
    size_t start = lowest, end = highest + 1;

    if (feasible > size) {
        start = scheduler->start % board->count;
        end = stw_nth_feasible(bracket, (stw_feasible_before(bracket, start) + size - 1) % feasible) + 1;
    }

    const stw_winners *winners = stw_find_winners(bracket, start, end, STW_MIN(feasible, size));

    if (!winners)
        return STW_NONE;
    if (feasible > size)
        scheduler->start = end % board->count;
    scheduler->steps += steps_to_filter(board, class) + STEPS_A_SCORED_WORD * (highest / 64 - lowest / 64 + 1);

    size_t place = stw_nth_winner(winners, stw_draw(scheduler, winners->count));

    stw_prefetch_bytes(&board->tiles[place / STW_TILE], sizeof *board->tiles); /* for when the pod has landed */
    return board->nodes[place];
}
