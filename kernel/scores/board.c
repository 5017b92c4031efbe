#include "kernel/scores/board.h"

#include <math.h>

#include "kernel/scores/tiers.h"
#include "kernel/state/matching.h"

/* Past this, what a board works out for one pod is not kept for the next. */
#define MOST_KEPT_BYTES (32 << 20)

int64_t stw_padding_on(const stw_simulation *sim, stw_node_id node, uint32_t resource)
{
    const stw_snapshot *snapshot = sim->snapshot;
    stw_str name = snapshot->resources.items[resource];
    __int128 padding = 0;

    if (!snapshot->has_padding)
        return 0;
    STW_EACH_POD_ON (pod, sim, node)
        padding += stw_amount_of(stw_class_of(snapshot, pod)->shape->padding, name);
    if (node >= snapshot->node_count)
        STW_EACH (pod, snapshot->templates.items[stw_template_of(sim, node)].pods)
            padding += stw_amount_of(pod->shape->padding, name);
    return (int64_t)STW_MIN(padding, STW_GREATEST_AMOUNT);
}

static void read_place(stw_board *board, uint32_t place)
{
    const stw_simulation *sim = board->sim;
    stw_node_id node = board->nodes[place];
    double shares[STW_POD_SLOTS];

    for (size_t resource = 0; resource < sim->snapshot->resources.count; resource++)
        board->free[resource][place] = sim->free[resource][node];
    for (uint32_t resource = 0; resource < STW_POD_SLOTS; resource++) {
        const stw_usage_columns *usage = &board->usage[resource];

        usage->held[place] = usage->allocatable[place] - (double)sim->free[resource][node];
        usage->padded[place] = usage->held[place] + (double)stw_padding_on(sim, node, resource);
        shares[resource] = STW_MIN(usage->held[place] / usage->allocatable[place], 1);
    }
    board->balance[place] = (int32_t)((1 - fabs(shares[STW_CPU] - shares[STW_MEMORY]) / 2) * 100);
    (sim->free[STW_POD_SLOTS][node] > 0 ? stw_set_bit : stw_clear_bit)(board->with_slots, place);
    board->changed_in[place] = ++board->versions[place / 64];
}

static void read_allocatable(stw_board *board, uint32_t resource)
{
    const stw_simulation *sim = board->sim;
    size_t padded = 64 * board->words;
    stw_usage_columns *usage = &board->usage[resource];

    *usage = (stw_usage_columns){STW_NEW(board->arena, double, padded), STW_NEW(board->arena, double, padded),
                                 STW_NEW(board->arena, double, padded), STW_NEW(board->arena, double, padded)};
    for (size_t place = 0; place < padded; place++) {
        int64_t amount =
            place < board->count ? sim->snapshot->allocatable[resource][sim->models[board->nodes[place]]] : 1;

        board->is_plain &= amount > 0 && amount <= STW_GREATEST_PLAIN_AMOUNT;
        usage->allocatable[place] = (double)STW_MAX(amount, 1);
        usage->reciprocal[place] = 1 / usage->allocatable[place];
    }
}

static void allocate_columns(stw_board *board)
{
    stw_arena *arena = board->arena;
    size_t padded = 64 * board->words, resources = board->sim->snapshot->resources.count;

    board->places = stw_new_ids(arena, board->sim->node_count);
    board->open = STW_NEW(arena, uint64_t, board->words);
    board->free = STW_NEW(arena, int64_t *, resources);
    for (size_t resource = 0; resource < resources; resource++)
        board->free[resource] = STW_NEW(arena, int64_t, padded);
    board->balance = STW_NEW(arena, int32_t, padded);
    board->versions = STW_NEW(arena, uint32_t, board->words);
    board->changed_in = STW_NEW(arena, uint32_t, padded);
    board->with_slots = STW_NEW(arena, uint64_t, board->words);
    board->kept_fit.scores = STW_NEW(arena, int16_t, padded);
    board->kept_fit.versions = STW_NEW(arena, uint32_t, board->words);
    board->kept_balance.scores = STW_NEW(arena, int16_t, padded);
    board->kept_balance.versions = STW_NEW(arena, uint32_t, board->words);
    board->candidates.bits = STW_NEW(arena, uint64_t, board->words);
    board->spare = STW_NEW(arena, uint64_t, board->words);
}

stw_board *stw_board_create(stw_arena *arena, const stw_simulation *sim, stw_node_ids nodes, size_t registered)
{
    stw_board *board = STW_NEW(arena, stw_board, 1);

    *board = (stw_board){sim,
                         arena,
                         sim->snapshot->options.vectors->scoring,
                         nodes.count,
                         stw_words_for(nodes.count),
                         registered,
                         nodes.items,
                         .is_plain = true};
    allocate_columns(board);
    read_allocatable(board, STW_CPU);
    read_allocatable(board, STW_MEMORY);
    for (uint32_t place = 0; place < board->count; place++) {
        board->places[board->nodes[place]] = place;
        stw_set_bit(board->open, place);
        read_place(board, place);
    }
    return board;
}

void stw_board_update(stw_board *board, const stw_class *class, stw_node_id node)
{
    uint32_t place = board->places[node];

    if (place == STW_NONE)
        return;
    read_place(board, place);
    stw_update_tiers(board, class, place);
}

const uint64_t *stw_places_in(stw_board *board, const stw_node_set *set)
{
    const stw_simulation *sim = board->sim;
    size_t existing = sim->snapshot->node_count;
    stw_map_value *known = STW_MAP_AT(board->arena, &board->masks, set, 0);

    if (known->pointer)
        return known->pointer;

    uint64_t *mask = known->pointer = STW_NEW(board->arena, uint64_t, board->words);

    for (size_t word = set->first; word < set->end; word++)
        STW_EACH_BIT (model, stw_set_word(set, word), 64 * word)
            if (model < existing && board->places[model] != STW_NONE)
                stw_set_bit(mask, board->places[model]);
    for (size_t node = existing; node < sim->node_count; node++)
        if (board->places[node] != STW_NONE && stw_set_has(set, sim->models[node]))
            stw_set_bit(mask, board->places[node]);
    return mask;
}

const uint64_t *stw_places_with_key(stw_board *board, const stw_topology *topology)
{
    stw_map_value *known = STW_MAP_AT(board->arena, &board->masks, topology, 0);

    if (!known->pointer) {
        known->pointer = STW_NEW(board->arena, uint64_t, board->words);
        for (size_t place = 0; place < board->count; place++)
            if (stw_domain_of(board->sim, topology, board->nodes[place]) != STW_NONE)
                stw_set_bit(known->pointer, place);
    }
    return known->pointer;
}

const uint64_t *stw_places_large_enough(stw_board *board, const stw_demand *demand)
{
    const stw_simulation *sim = board->sim;
    stw_map_value *known = STW_MAP_AT(board->arena, &board->masks, demand, 0);

    if (!known->pointer) {
        known->pointer = STW_NEW(board->arena, uint64_t, board->words);
        for (size_t place = 0; place < board->count; place++) {
            stw_set_bit(known->pointer, place);
            STW_EACH (need, demand->needs)
                if (need->resource != STW_POD_SLOTS &&
                    need->amount > sim->snapshot->allocatable[need->resource][sim->models[board->nodes[place]]])
                    stw_clear_bit(known->pointer, place);
        }
    }
    return known->pointer;
}

bool stw_may_keep(stw_board *board, size_t bytes)
{
    board->kept_bytes += bytes;
    return board->kept_bytes <= MOST_KEPT_BYTES;
}
