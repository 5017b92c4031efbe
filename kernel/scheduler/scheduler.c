#include "kernel/scheduler/scheduler.h"

#include "kernel/scheduler/feasible.h"
#include "kernel/scheduler/tolls.h"

/* kube-scheduler never stops at fewer feasible nodes, nor at a lower share than this. */
#define LEAST_SAMPLE 100
#define LEAST_SAMPLED_PERCENT 5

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
    scheduler->board =
        stw_board_create(scheduler->board_arena, sim, open,
                         stw_count_places((stw_places){sim->present, 0, stw_words_for(sim->node_count)}));
    scheduler->board->ignores_balance_before = scheduler->is_older;
    stw_forget_tolls(scheduler);
    scheduler->steps += order.count;
}

void stw_scheduler_start(stw_scheduler *scheduler)
{
    const stw_snapshot *snapshot = scheduler->sim->snapshot;

    scheduler->board_arena = stw_arena_child(scheduler->arena);
    scheduler->board_arena->is_large = false;
    scheduler->nominees = stw_find_nominees(scheduler->arena, snapshot->census);
    stw_scheduler_see_nodes(scheduler, 0);
    if (scheduler->shuffles_nodes)
        scheduler->start = stw_draw(scheduler, scheduler->board->count);
}

void stw_scheduler_set_older(stw_scheduler *scheduler, bool is_older)
{
    scheduler->is_older = scheduler->board->ignores_balance_before = is_older;
    scheduler->board->kept_balance.profile = NULL;
}

static void make_way_for_nominees(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;

    STW_EACH (nominee, scheduler->nominees) {
        uint32_t place = nominee->node == STW_NONE ? STW_NONE : board->places[nominee->node];

        if (place == STW_NONE || !stw_has_bit(board->candidates.bits, place))
            continue;

        stw_node_trial trial = stw_start_node_trial(scheduler->sim, &scheduler->nominees, pod, nominee->node);

        if (stw_refusal_on_trial(&trial)) {
            stw_clear_bit(board->candidates.bits, place);
            board->candidate_count--;
        }
    }
}

static size_t sample_size(const stw_profile *profile, size_t nodes)
{
    int64_t adaptive = STW_MAX(50 - (int64_t)nodes / 125, LEAST_SAMPLED_PERCENT);
    size_t percent = (size_t)(profile->sampled_percent ? profile->sampled_percent : adaptive);

    return STW_MAX(nodes * percent / 100, LEAST_SAMPLE);
}

/* The bits of a word whose places come before this one. */
static uint64_t bits_before(size_t place, size_t word)
{
    return word == place / 64 ? stw_bit(place) - 1 : word < place / 64 ? UINT64_MAX : 0;
}

/* Keeps the first `size` candidates from the start on, wrapping round. */
static void sample(stw_scheduler *scheduler, size_t size)
{
    stw_board *board = scheduler->board;
    size_t start = scheduler->start % board->count, skipped = 0;

    STW_EACH_WORD (word, board->candidates)
        skipped += stw_count_bits(board->candidates.bits[word] & bits_before(start, word));

    size_t end = stw_nth_place(board->candidates, (skipped + size - 1) % board->candidate_count) + 1;

    STW_EACH_WORD (word, board->candidates) {
        uint64_t from_start = ~bits_before(start, word), to_end = bits_before(end, word);

        board->candidates.bits[word] &= start < end ? from_start & to_end : from_start | to_end;
    }
    board->candidate_count = size;
    scheduler->start = end % board->count;
}

void stw_gather_candidates(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);
    size_t size = sample_size(class->profile, board->registered);

    scheduler->steps += STEPS_A_CYCLE + board->words + STEPS_A_TESTED_NODE * stw_find_feasible(board, class);
    scheduler->steps += STEPS_A_COUNTER * (class->counted_in.count + class->constraints->conflicts.count);
    make_way_for_nominees(scheduler, pod);
    if (!scheduler->tries_every_node && board->candidate_count > size)
        sample(scheduler, size);
}

stw_node_id stw_choose_candidate(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_board *board = scheduler->board;
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);

    if (board->candidate_count == 1)
        return board->nodes[stw_nth_place(board->candidates, 0)];
    scheduler->steps += STEPS_A_SCORED_WORD * (board->candidates.end - board->candidates.first);
    stw_trim_places(&board->candidates);
    stw_score(board, class);

    stw_places tied = stw_best_places(board, class);

    return board->nodes[stw_nth_place(tied, stw_draw(scheduler, stw_count_places(tied)))];
}
